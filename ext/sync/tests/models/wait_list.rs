use std::sync::Arc;

use loom::model;
use loom::sync::atomic::AtomicBool;
use loom::sync::atomic::Ordering::Relaxed;
use weft_sync::Promptness::{Distracted, Prompt};
use weft_sync::WaitList;

use crate::support::Bell;
use crate::{block, spawn};

/// The flag stands in for a queue, and adds no ordering of its own.
#[derive(Default)]
struct Shop {
    stocked: AtomicBool,
    customers: WaitList<Bell>,
}

impl Shop {
    fn stock(&self) {
        self.stocked.store(true, Relaxed);
        self.customers.wake(1);
    }

    fn wait_for_stock(&self) {
        block(|bell| self.customers.wait_unless(bell, Prompt, || self.stocked.load(Relaxed).then_some(())));
    }
}

#[test]
fn no_wake_up_is_lost() {
    model(|| {
        let shop = Arc::new(Shop::default());
        spawn(&shop, Shop::stock);
        shop.wait_for_stock();
    });
}

#[test]
fn one_who_gives_up_passes_the_wake_up_on() {
    crate::model_with_few_preemptions(|| {
        let (shop, leaver) = (Arc::new(Shop::default()), Bell::default());
        assert_eq!(shop.customers.wait_unless(&leaver, Prompt, || None::<()>), None);
        spawn(&shop, Shop::stock);
        spawn(&shop, move |shop| shop.customers.give_up(&leaver));
        shop.wait_for_stock();
    });
}

#[test]
fn a_distracted_waiter_holds_nobody_up() {
    model(|| {
        let shop = Arc::new(Shop::default());
        assert_eq!(shop.customers.wait_unless(&Bell::default(), Distracted, || None::<()>), None);
        spawn(&shop, Shop::stock);
        shop.wait_for_stock();
    });
}
