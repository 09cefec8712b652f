//! `process.env`. Each thread has its own, or shares its parent's; the process's own is never written.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use deno_core::op2;

use crate::schedule::{self, Effect};

type Variables = BTreeMap<String, String>;

/// A clone shares the variables. A [`copy`](Self::copy) does so only until either is written.
#[derive(Clone, Default)]
pub struct Environment(Arc<Mutex<Arc<Variables>>>);

thread_local! {
    static CURRENT: RefCell<Environment> = RefCell::default();
}

impl Environment {
    pub fn of_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    #[must_use]
    pub fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.with(Effect::Read, |variables| variables.clone()))))
    }

    pub(crate) fn adopt(self) {
        CURRENT.set(self);
    }

    fn with<T>(&self, effect: Effect, use_them: impl FnOnce(&mut Arc<Variables>) -> T) -> T {
        schedule::touch(&*self.0, effect);
        use_them(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl FromIterator<(String, String)> for Environment {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(variables: I) -> Self {
        Self(Arc::new(Mutex::new(Arc::new(variables.into_iter().collect()))))
    }
}

#[op2]
#[string]
pub fn op_env_get(#[string] name: &str) -> Option<String> {
    Environment::current().with(Effect::Read, |variables| variables.get(name).cloned())
}

/// Without a value, removes the variable.
#[op2]
pub fn op_env_set(#[string] name: String, #[string] value: Option<String>) {
    Environment::current().with(Effect::Write, |variables| match value {
        Some(value) => Arc::make_mut(variables).insert(name, value),
        None => Arc::make_mut(variables).remove(&name),
    });
}

#[op2]
#[serde]
pub fn op_env_keys() -> Vec<String> {
    Environment::current().with(Effect::Read, |variables| variables.keys().cloned().collect())
}
