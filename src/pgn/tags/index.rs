//! A hash table of the tags of one game, which needs no allocation.

use crate::pgn::game::storage::Tag;
use crate::text::Span;

/// The first eight bytes of a tag name in upper case, plus its length. Equal names have equal keys,
/// and a name of fewer than eight bytes shares its key with no other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameKey(u64);

impl NameKey {
    /// Returns the key of the name of `length` bytes that `bytes` starts with.
    #[inline]
    fn new(bytes: [u8; 8], length: usize) -> Self {
        /// For each length up to eight: the bits of a name, without those that give the letter case.
        const MASKS: [u64; 9] = {
            let (mut masks, mut length) = ([0; 9], 1);
            while length < masks.len() {
                masks[length] = masks[length - 1] << 8 | !0x20u8 as u64;
                length += 1;
            }
            masks
        };
        Self((u64::from_le_bytes(bytes) & MASKS[length.min(8)]).wrapping_add(length as u64))
    }

    /// Returns the key of `name`, which must have fewer than eight bytes.
    #[inline(always)]
    pub fn from_short_name(name: &[u8]) -> Self {
        let mut bytes = [0; 8];
        bytes[..name.len()].copy_from_slice(name);
        Self::new(bytes, name.len())
    }
}

/// The tags of a game by their keys, with linear probing.
pub struct TagIndex<'a> {
    /// The text from the start of the game on.
    source: &'a [u8],
    tags: &'a [Tag],
    /// Each slot holds the index of a tag plus one, or 0.
    slots: [u8; 256],
}

impl<'a> TagIndex<'a> {
    /// Returns an empty index for `tags`, of the game that `source` starts with.
    #[inline(always)]
    pub fn new(source: &'a [u8], tags: &'a [Tag]) -> Self {
        Self { source, tags, slots: [0; _] }
    }

    /// Inserts every tag. Fails if two have the same key, if one is too near the end of the source
    /// to load its key, or if they would fill over half of the slots.
    #[inline(always)]
    pub fn insert_all(&mut self) -> Option<()> {
        if self.tags.len() > self.slots.len() / 2 {
            return None;
        }
        for (index, tag) in self.tags.iter().enumerate() {
            let slot = self.find_slot(self.compute_key(tag)?);
            if std::mem::replace(&mut self.slots[slot], index as u8 + 1) != 0 {
                return None;
            }
        }
        Some(())
    }

    /// Returns the tag whose name has `key`.
    #[inline(always)]
    pub fn get(&self, key: NameKey) -> Option<&'a Tag> {
        self.get_in_slot(self.find_slot(key))
    }

    /// Returns the slot that holds `key`, or else the empty one in which it belongs.
    #[inline(always)]
    fn find_slot(&self, key: NameKey) -> usize {
        let mut slot = (key.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
        while let Some(tag) = self.get_in_slot(slot.into())
            && self.compute_key(tag) != Some(key)
        {
            slot = slot.wrapping_add(1);
        }
        slot.into()
    }

    #[inline(always)]
    fn get_in_slot(&self, slot: usize) -> Option<&'a Tag> {
        Some(&self.tags[usize::from(self.slots[slot].checked_sub(1)?)])
    }

    #[inline(always)]
    fn compute_key(&self, tag: &Tag) -> Option<NameKey> {
        let Span { start, end } = tag.name.span(0);
        Some(NameKey::new(*self.source.get(start..start + 8)?.first_chunk()?, end - start))
    }
}
