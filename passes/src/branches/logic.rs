//! Boolean formulas as reduced ordered decision diagrams, so that equal functions are equal numbers.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Formula(u32);

pub(super) const FALSE: Formula = Formula(0);
pub(super) const TRUE: Formula = Formula(1);

/// Formulas with more paths than this are not kept, which bounds the work on those that are.
const MAX_PATHS: u32 = 256;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Later atoms are greater, and nearer the root. Constants have 0.
    atom: u32,
    yes: Formula,
    no: Formula,
    paths: u32,
}

pub(super) struct Logic {
    nodes: Vec<Node>,
    unique: FxHashMap<(u32, Formula, Formula), Formula>,
    selections: FxHashMap<[Formula; 3], Formula>,
    /// For each atom, whether it says that some other lane has a property.
    is_about_others: Vec<bool>,
}

impl Logic {
    pub fn new() -> Self {
        let nodes = [FALSE, TRUE].map(|value| Node { atom: 0, yes: value, no: value, paths: 1 }).into();
        Self { nodes, unique: FxHashMap::default(), selections: FxHashMap::default(), is_about_others: vec![false] }
    }

    pub fn atom(&mut self, is_about_others: bool) -> Formula {
        self.is_about_others.push(is_about_others);
        self.node(self.is_about_others.len() as u32 - 1, TRUE, FALSE)
    }

    fn node(&mut self, atom: u32, yes: Formula, no: Formula) -> Formula {
        if yes == no {
            return yes;
        }
        let paths = self[yes].paths.saturating_add(self[no].paths);
        *self.unique.entry((atom, yes, no)).or_insert_with(|| {
            self.nodes.push(Node { atom, yes, no, paths });
            Formula(self.nodes.len() as u32 - 1)
        })
    }

    pub fn newest_atom(&self, formula: Formula) -> u32 {
        self[formula].atom
    }

    /// The atoms so far are those below this.
    pub fn horizon(&self) -> u32 {
        self.is_about_others.len() as u32
    }

    /// Where a formula could hold, as far as the atoms below a horizon tell.
    pub fn before(&mut self, horizon: u32, mut formula: Formula) -> Formula {
        while self[formula].atom >= horizon.max(1) {
            formula = self.or(self[formula].yes, self[formula].no);
        }
        formula
    }

    /// As `before`, but some atoms are known to be these formulas.
    pub fn substituted(&mut self, horizon: u32, formula: Formula, known: &[(Formula, Formula)]) -> Formula {
        let Node { atom, yes, no, .. } = self[formula];
        if atom < horizon.max(1) {
            return formula;
        }
        let [yes, no] = [yes, no].map(|side| self.substituted(horizon, side, known));
        let own = self.node(atom, TRUE, FALSE);
        let result = match known.iter().find(|pair| pair.0 == own) {
            Some(&(_, value)) => self.select(value, yes, no),
            None => self.or(yes, no),
        };
        self.if_small(result).unwrap_or(TRUE)
    }

    pub fn if_small(&self, formula: Formula) -> Option<Formula> {
        (self[formula].paths <= MAX_PATHS).then_some(formula)
    }

    #[inline]
    pub fn select(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        match (condition, yes, no) {
            (TRUE, ..) => return yes,
            (FALSE, ..) => return no,
            (_, TRUE, FALSE) => return condition,
            _ if yes == no => return yes,
            (_, _, FALSE) if condition == yes => return yes,
            _ => {}
        }
        self.select_among([condition, yes, no])
    }

    fn select_among(&mut self, parts @ [condition, yes, no]: [Formula; 3]) -> Formula {
        if let Some(&known) = self.selections.get(&parts) {
            return known;
        }
        let atom = self[condition].atom.max(self[yes].atom).max(self[no].atom);
        let [with, without] = [true, false].map(|holds| {
            let [condition, yes, no] = parts.map(|part| match self[part] {
                node if node.atom != atom => part,
                node if holds => node.yes,
                node => node.no,
            });
            self.select(condition, yes, no)
        });
        let result = self.node(atom, with, without);
        self.selections.insert(parts, result);
        result
    }

    pub fn not(&mut self, a: Formula) -> Formula {
        self.select(a, FALSE, TRUE)
    }

    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        self.select(a, b, FALSE)
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        self.select(a, TRUE, b)
    }

    pub fn xor(&mut self, a: Formula, b: Formula) -> Formula {
        let opposite = self.not(b);
        self.select(a, opposite, b)
    }

    /// The value that a formula has in all of `lanes`, if it has one.
    pub fn decided(&mut self, formula: Formula, lanes: Formula) -> Option<bool> {
        match self.and(lanes, formula) {
            FALSE => Some(false),
            both => (both == lanes).then_some(true),
        }
    }

    /// What a formula would be if the lane were the only one.
    pub fn alone(&mut self, formula: Formula) -> Formula {
        match self[formula] {
            Node { atom: 0, .. } => formula,
            Node { atom, no, .. } if self.is_about_others[atom as usize] => self.alone(no),
            Node { atom, yes, no, .. } => {
                let (yes, no) = (self.alone(yes), self.alone(no));
                self.node(atom, yes, no)
            }
        }
    }
}

impl std::ops::Index<Formula> for Logic {
    type Output = Node;

    fn index(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0 as usize]
    }
}
