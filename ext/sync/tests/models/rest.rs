use std::sync::Arc;

use weft_sync::{Doorbell, Nap, Rest, standstill};

use crate::{model_with_few_preemptions, spawn};

#[derive(Default)]
struct Player {
    rest: Rest,
    bell: Doorbell<u8>,
}

/// Two threads pass a ball until it has no passes left. One of them is always awake, or about to wake.
#[derive(Default)]
struct Game([Player; 2]);

impl Game {
    fn play(&self, own: usize) {
        let (player, mut balls) = (&self.0[own], Vec::new());
        loop {
            player.rest.during(1, || player.bell.park(None));
            player.bell.take(&mut balls);
            let passes = balls.pop().expect("a player wakes for a ball");
            if let Some(left) = passes.checked_sub(1) {
                self.0[1 - own].bell.ring(left);
            }
            if passes <= 1 {
                return;
            }
        }
    }

    fn look(&self) -> Option<Vec<Nap>> {
        self.0.iter().map(|player| player.rest.undisturbed_nap(|_| player.bell.has_events())).collect()
    }
}

#[test]
fn a_ball_in_play_is_no_standstill() {
    model_with_few_preemptions(|| {
        let game = Arc::new(Game::default());
        game.0[1].bell.ring(4);
        spawn(&game, |game| game.play(1));
        spawn(&game, |game| assert_eq!(standstill(|| game.look()), None));
        game.play(0);
    });
}

#[test]
fn threads_that_all_rest_are_a_standstill() {
    loom::model(|| {
        let game = Game::default();
        let found = game.0[0].rest.during(1, || game.0[1].rest.during(1, || standstill(|| game.look())));
        assert!(found.is_some());
    });
}

#[test]
fn waking_between_two_looks_is_noticed() {
    loom::model(|| {
        let rest = Rest::default();
        assert_eq!(standstill(|| rest.during(1, || rest.nap())), None);
    });
}
