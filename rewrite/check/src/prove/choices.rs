//! Tries every way through a computation that makes choices, by running it again for each.

#[derive(Default)]
pub struct Choices {
    /// Each choice of this run, and how many options it had.
    made: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    /// A number below `options`, which must not be zero.
    pub fn choose(&mut self, options: usize) -> usize {
        if self.next == self.made.len() {
            self.made.push((0, options));
        }
        self.next += 1;
        self.made[self.next - 1].0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.choose(options.len())])
    }

    /// Prepares the next run, if any way is left.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((chosen, options)) = self.made.pop() {
            if chosen + 1 < options {
                self.made.push((chosen + 1, options));
                return true;
            }
        }
        false
    }
}
