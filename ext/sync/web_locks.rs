//! The table of Web Locks: who holds each named lock, and who waits for it.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use crate::mutation::step;
use crate::port::Listener;
use crate::primitives::{Arc, Mutex, lock};

/// Names one request, and then the lock that it was granted. Later requests have higher tickets.
pub type Ticket = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Exclusive,
    Shared,
}

/// What a request does if it cannot be granted at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    Wait,
    GiveUp,
    /// Takes the lock from its holders, ahead of all who wait.
    Steal,
}

/// What became of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Granted,
    Unavailable,
    Stolen,
}

/// One line of [`Table::query`].
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub mode: Mode,
    pub client: u64,
    pub is_held: bool,
}

pub struct Table<L>(Arc<Mutex<State<L>>>);

/// One thread's part in the table. Dropping it releases its locks and withdraws its requests.
pub struct Client<L: Listener> {
    state: Arc<Mutex<State<L>>>,
    id: u64,
}

struct State<L> {
    /// Only those that are held. One that is free has nobody waiting.
    resources: HashMap<String, Resource>,
    clients: HashMap<u64, Account<L>>,
    last_client: u64,
    last_ticket: Ticket,
}

#[derive(Default)]
struct Resource {
    /// One exclusive claim, or any number of shared ones.
    held: BTreeMap<Ticket, Claim>,
    /// The first conflicts with `held`.
    waiting: BTreeMap<Ticket, Claim>,
}

#[derive(Clone, Copy)]
struct Claim {
    client: u64,
    mode: Mode,
}

struct Account<L> {
    /// The resource of each claim, held or waiting.
    claims: HashMap<Ticket, String>,
    /// While there is any, the listener has been notified.
    news: Vec<(Ticket, News)>,
    listener: L,
}

impl Resource {
    fn admits(&self, mode: Mode) -> bool {
        self.held.values().next().is_none_or(|holder| holder.mode == Mode::Shared && mode == Mode::Shared)
    }
}

impl<L: Listener> Account<L> {
    fn tell(&mut self, ticket: Ticket, news: News) {
        if news != News::Granted {
            self.claims.remove(&ticket);
        }
        self.news.push((ticket, news));
        if self.news.len() == 1 && step("locks-notify") {
            self.listener.notify();
        }
    }
}

impl<L: Listener> State<L> {
    /// Removes a claim, and grants the lock to those at the head of the queue that it now admits.
    fn withdraw(&mut self, name: &str, ticket: Ticket) {
        let Some(resource) = self.resources.get_mut(name) else { return };
        resource.held.remove(&ticket);
        resource.waiting.remove(&ticket);
        while let Some((&next, &claim)) = resource.waiting.first_key_value()
            && resource.admits(claim.mode)
            && step("locks-hand-over")
        {
            resource.waiting.remove(&next);
            resource.held.insert(next, claim);
            if let Some(account) = self.clients.get_mut(&claim.client) {
                account.tell(next, News::Granted);
            }
        }
        if resource.held.is_empty() {
            self.resources.remove(name);
        }
    }

    fn tell(&mut self, client: u64, ticket: Ticket, news: News) {
        if let Some(account) = self.clients.get_mut(&client) {
            account.tell(ticket, news);
        }
    }
}

impl<L> Default for Table<L> {
    fn default() -> Self {
        let state = State { resources: HashMap::new(), clients: HashMap::new(), last_client: 0, last_ticket: 0 };
        Self(Arc::new(Mutex::new(state)))
    }
}

impl<L: Listener> Table<L> {
    /// `listener` is notified whenever there is something for [`Client::take_news`].
    pub fn join(&self, listener: L) -> Client<L> {
        let mut state = lock(&self.0);
        state.last_client += 1;
        let id = state.last_client;
        state.clients.insert(id, Account { claims: HashMap::new(), news: Vec::new(), listener });
        Client { state: self.0.clone(), id }
    }

    /// Every claim: those of `first` that are held, then the others that are, then those that wait, oldest first.
    pub fn query(&self, first: Option<&Client<L>>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (name, resource) in &lock(&self.0).resources {
            for (claims, is_held) in [(&resource.held, true), (&resource.waiting, false)] {
                entries.extend(claims.iter().map(|(&ticket, &Claim { client, mode })| {
                    let leads = is_held && first.is_some_and(|first| first.id == client);
                    ((!leads, !is_held, ticket), Entry { name: name.clone(), mode, client, is_held })
                }));
            }
        }
        entries.sort_by_key(|(order, _)| *order);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }
}

impl<L: Listener> Client<L> {
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Asks for a lock. The answer comes as news, even if it is known at once.
    pub fn request(&self, name: &str, mode: Mode, patience: Patience) -> Ticket {
        let state = &mut *lock(&self.state);
        state.last_ticket += 1;
        let ticket = state.last_ticket;
        let claim = Claim { client: self.id, mode };
        if let Some(account) = state.clients.get_mut(&self.id) {
            account.claims.insert(ticket, name.to_owned());
        }
        let resource = state.resources.entry(name.to_owned()).or_default();
        let robbed = if patience == Patience::Steal { mem::take(&mut resource.held) } else { BTreeMap::new() };
        let is_free = resource.waiting.is_empty() && (resource.admits(mode) || !step("locks-conflict-check"));
        if is_free || patience == Patience::Steal {
            resource.held.insert(ticket, claim);
            for (lost, holder) in robbed {
                state.tell(holder.client, lost, News::Stolen);
            }
            state.tell(self.id, ticket, News::Granted);
        } else if patience == Patience::Wait {
            resource.waiting.insert(ticket, claim);
        } else {
            state.tell(self.id, ticket, News::Unavailable);
        }
        ticket
    }

    /// Releases the lock, or withdraws the request if it still waits. Does nothing if the lock was stolen.
    pub fn release(&self, ticket: Ticket) {
        let mut state = lock(&self.state);
        if let Some(name) = state.clients.get_mut(&self.id).and_then(|account| account.claims.remove(&ticket)) {
            state.withdraw(&name, ticket);
        }
    }

    /// What has happened to this client's requests since the last call, in order.
    pub fn take_news(&self) -> Vec<(Ticket, News)> {
        lock(&self.state).clients.get_mut(&self.id).map(|account| mem::take(&mut account.news)).unwrap_or_default()
    }
}

impl<L: Listener> Drop for Client<L> {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        let Some(account) = state.clients.remove(&self.id) else { return };
        // One of these may be granted another's lock on the way, but is withdrawn in its turn.
        for (ticket, name) in account.claims.iter().filter(|_| step("locks-release-on-drop")) {
            state.withdraw(name, *ticket);
        }
    }
}
