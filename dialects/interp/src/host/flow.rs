//! Where the lanes of a subgroup are. Those furthest behind run first, so lanes meet again after each branch and loop.

use crate::wave::Lanes;
use smallvec::SmallVec;

/// Lanes that run together.
#[derive(Clone)]
pub(super) struct Party {
    pub lanes: Lanes,
    pub step: usize,
    /// For each loop that they have gone round and not left, its last step and how often they have.
    turns: SmallVec<[(usize, u64); 2]>,
}

#[derive(Default)]
pub(super) struct Flow {
    /// With the lowest step last.
    ready: Vec<Party>,
    pub at_barriers: Vec<Party>,
}

impl Party {
    pub fn at_entry(lanes: Lanes) -> Self {
        Self { lanes, step: 0, turns: SmallVec::new() }
    }

    /// Whether both are at one step, in the same turn of every loop.
    pub fn is_with(&self, other: &Self) -> bool {
        self.step == other.step && self.turns == other.turns
    }
}

impl Flow {
    pub fn can_run(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn add(&mut self, party: Party) {
        if party.lanes == 0 {
            return;
        }
        let index = self.ready.partition_point(|other| other.step > party.step);
        match self.ready[index..].iter_mut().find(|other| other.is_with(&party)) {
            Some(other) => other.lanes |= party.lanes,
            None => self.ready.insert(index, party),
        }
    }

    pub fn take_next(&mut self) -> Option<Party> {
        self.ready.pop()
    }

    /// The first step beyond this one where lanes wait.
    pub fn next_meeting(&self, step: usize) -> usize {
        self.ready.iter().rev().map(|party| party.step).find(|&other| other > step).unwrap_or(usize::MAX)
    }

    /// Sends some of a party to `target`, and the others on to the next step.
    pub fn branch(&mut self, mut party: Party, taken: Lanes, target: usize) {
        let Party { lanes, step, .. } = party;
        let has_gone_round = party.turns.last().is_some_and(|&(last, _)| last == step);
        let turns = has_gone_round.then(|| party.turns.pop()).flatten().map_or(0, |(_, turns)| turns);
        if taken != lanes {
            self.add(Party { lanes: lanes & !taken, step: step + 1, turns: party.turns.clone() });
        }
        party.turns.extend((target <= step).then_some((step, turns + 1)));
        self.add(Party { lanes: taken, step: target, ..party });
    }

    /// Keeps some of a party where it is, and sends the others on.
    pub fn hold(&mut self, party: &Party, held: Lanes) -> Party {
        self.add(Party { lanes: party.lanes & !held, step: party.step + 1, ..party.clone() });
        Party { lanes: held, ..party.clone() }
    }

    pub fn pass_barrier(&mut self) {
        while let Some(party) = self.at_barriers.pop() {
            self.add(Party { step: party.step + 1, ..party });
        }
    }

    pub fn take_all(&mut self) -> Vec<Party> {
        std::mem::take(&mut self.ready)
    }
}
