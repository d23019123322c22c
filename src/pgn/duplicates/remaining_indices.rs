//! A shrinking set of indices, in which a scan skips the removed ones.

/// A set of indices that starts full and only shrinks.
///
/// It is a disjoint-set forest with path halving, so a search takes amortized logarithmic time.
pub struct RemainingIndices {
    /// For each index, itself if it is a member, or else a greater index that skips no member. The
    /// last element is a sentinel.
    successors: Vec<u32>,
    member_count: usize,
}

impl RemainingIndices {
    /// Returns the set of all indices below `count`.
    pub fn new(count: usize) -> Self {
        Self { successors: (0..=count as u32).collect(), member_count: count }
    }

    pub fn is_empty(&self) -> bool {
        self.member_count == 0
    }

    pub fn contains(&self, index: usize) -> bool {
        self.successors[index] as usize == index
    }

    /// Removes `index`, and returns whether it was a member.
    pub fn remove(&mut self, index: usize) -> bool {
        let is_member = self.contains(index);
        if is_member {
            self.successors[index] += 1;
            self.member_count -= 1;
        }
        is_member
    }

    /// Returns the least member from `index` on, or the initial count if there is none.
    pub fn find_next(&mut self, mut index: usize) -> usize {
        while !self.contains(index) {
            self.successors[index] = self.successors[self.successors[index] as usize];
            index = self.successors[index] as usize;
        }
        index
    }
}

#[test]
fn remaining_indices_match_btree_set() {
    const COUNT: usize = 200;
    let mut rng = fastrand::Rng::with_seed(21);
    let mut actual = RemainingIndices::new(COUNT);
    let mut expected: std::collections::BTreeSet<usize> = (0..COUNT).collect();
    while !expected.is_empty() {
        assert!(!actual.is_empty());
        let (removed, start) = (rng.usize(..COUNT), rng.usize(..=COUNT));
        assert_eq!(actual.remove(removed), expected.remove(&removed));
        assert_eq!(actual.find_next(start), *expected.range(start..).next().unwrap_or(&COUNT));
    }
    assert!(actual.is_empty());
}
