//! The table of the tags that the PGN standard, servers and databases define.

/// The type that parses the value of a [`WellKnownTag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// Any text, which may be a number.
    Text,
    /// A [`Date`](super::Date).
    Date,
    /// A [`Rating`](super::Rating).
    Rating,
    /// A [`GameResult`](super::GameResult).
    Result,
    /// A [`TimeControl`](super::TimeControl).
    TimeControl,
}

/// What a tag describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Identity,
    /// A city or a server, or else the URL of the game.
    Location,
    Moves,
    Other,
}

/// A tag that the PGN standard defines, or that common servers and databases write.
///
/// ```
/// use stamma::pgn::{ValueKind, WellKnownTag};
///
/// assert_eq!(WellKnownTag::find("utcdate").unwrap().kind(), ValueKind::Date);
/// assert_eq!(WellKnownTag::suggest("WhitElo").unwrap().name(), "WhiteElo");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WellKnownTag {
    name: &'static str,
    kind: ValueKind,
    subject: Subject,
    /// Whether an impossible value gets advice.
    is_validated: bool,
}

impl WellKnownTag {
    /// Every well-known tag. The first seven are the Seven Tag Roster, in order.
    pub const ALL: &[Self] = &[
        Self::new("Event", ValueKind::Text, Subject::Other),
        Self::new("Site", ValueKind::Text, Subject::Location),
        Self::new("Date", ValueKind::Date, Subject::Other).validated(),
        Self::new("Round", ValueKind::Text, Subject::Other),
        Self::new("White", ValueKind::Text, Subject::Other),
        Self::new("Black", ValueKind::Text, Subject::Other),
        Self::new("Result", ValueKind::Result, Subject::Other),
        Self::new("FEN", ValueKind::Text, Subject::Other),
        Self::new("SetUp", ValueKind::Text, Subject::Other),
        Self::new("Variant", ValueKind::Text, Subject::Other),
        Self::new("OriginalResult", ValueKind::Text, Subject::Other),
        Self::new("UTCDate", ValueKind::Date, Subject::Other).validated(),
        Self::new("EventDate", ValueKind::Date, Subject::Other).validated(),
        Self::new("StartDate", ValueKind::Date, Subject::Other),
        Self::new("EndDate", ValueKind::Date, Subject::Other),
        Self::new("SourceDate", ValueKind::Date, Subject::Other),
        Self::new("SourceVersionDate", ValueKind::Date, Subject::Other),
        Self::new("WhiteElo", ValueKind::Rating, Subject::Other).validated(),
        Self::new("BlackElo", ValueKind::Rating, Subject::Other).validated(),
        Self::new("WhiteUSCF", ValueKind::Rating, Subject::Other),
        Self::new("BlackUSCF", ValueKind::Rating, Subject::Other),
        Self::new("WhiteRating", ValueKind::Rating, Subject::Other),
        Self::new("BlackRating", ValueKind::Rating, Subject::Other),
        Self::new("WhiteRapidElo", ValueKind::Rating, Subject::Other),
        Self::new("BlackRapidElo", ValueKind::Rating, Subject::Other),
        Self::new("WhiteBlitzElo", ValueKind::Rating, Subject::Other),
        Self::new("BlackBlitzElo", ValueKind::Rating, Subject::Other),
        Self::new("TimeControl", ValueKind::TimeControl, Subject::Other),
        Self::new("WhiteTimeControl", ValueKind::TimeControl, Subject::Other),
        Self::new("BlackTimeControl", ValueKind::TimeControl, Subject::Other),
        Self::new("Link", ValueKind::Text, Subject::Identity),
        Self::new("URL", ValueKind::Text, Subject::Identity),
        Self::new("GameURL", ValueKind::Text, Subject::Identity),
        Self::new("ChapterURL", ValueKind::Text, Subject::Identity),
        Self::new("GameId", ValueKind::Text, Subject::Identity),
        Self::new("LichessId", ValueKind::Text, Subject::Identity),
        Self::new("LichessURL", ValueKind::Text, Subject::Identity),
        Self::new("FICSGamesDBGameNo", ValueKind::Text, Subject::Identity),
        Self::new("Time", ValueKind::Text, Subject::Identity),
        Self::new("UTCTime", ValueKind::Text, Subject::Identity),
        Self::new("StartTime", ValueKind::Text, Subject::Identity),
        Self::new("EndTime", ValueKind::Text, Subject::Identity),
        Self::new("GameStartTime", ValueKind::Text, Subject::Identity),
        Self::new("GameEndTime", ValueKind::Text, Subject::Identity),
        Self::new("PlyCount", ValueKind::Text, Subject::Moves),
        Self::new("TotalPlyCount", ValueKind::Text, Subject::Moves),
        Self::new("Termination", ValueKind::Text, Subject::Moves),
        Self::new("TerminationDetails", ValueKind::Text, Subject::Moves),
        Self::new("CurrentPosition", ValueKind::Text, Subject::Moves),
        Self::new("FinalFEN", ValueKind::Text, Subject::Moves),
        Self::new("EndFEN", ValueKind::Text, Subject::Moves),
        Self::new("WhiteClock", ValueKind::Text, Subject::Moves),
        Self::new("BlackClock", ValueKind::Text, Subject::Moves),
        Self::new("GameDuration", ValueKind::Text, Subject::Moves),
        Self::new("Annotator", ValueKind::Text, Subject::Other),
        Self::new("Beauty", ValueKind::Text, Subject::Other),
        Self::new("Board", ValueKind::Text, Subject::Other),
        Self::new("Section", ValueKind::Text, Subject::Other),
        Self::new("Stage", ValueKind::Text, Subject::Other),
        Self::new("Mode", ValueKind::Text, Subject::Other),
        Self::new("ECO", ValueKind::Text, Subject::Other).validated(),
        Self::new("ECOUrl", ValueKind::Text, Subject::Other),
        Self::new("NIC", ValueKind::Text, Subject::Other),
        Self::new("Opening", ValueKind::Text, Subject::Other),
        Self::new("Variation", ValueKind::Text, Subject::Other),
        Self::new("SubVariation", ValueKind::Text, Subject::Other),
        Self::new("EventCategory", ValueKind::Text, Subject::Other),
        Self::new("EventCountry", ValueKind::Text, Subject::Other),
        Self::new("EventRounds", ValueKind::Text, Subject::Other),
        Self::new("EventSponsor", ValueKind::Text, Subject::Other),
        Self::new("EventType", ValueKind::Text, Subject::Other),
        Self::new("Source", ValueKind::Text, Subject::Other),
        Self::new("SourceTitle", ValueKind::Text, Subject::Other),
        Self::new("SourceQuality", ValueKind::Text, Subject::Other),
        Self::new("SourceVersion", ValueKind::Text, Subject::Other),
        Self::new("Timezone", ValueKind::Text, Subject::Other),
        Self::new("Tournament", ValueKind::Text, Subject::Other),
        Self::new("Match", ValueKind::Text, Subject::Other),
        Self::new("Orientation", ValueKind::Text, Subject::Other),
        Self::new("StudyName", ValueKind::Text, Subject::Other),
        Self::new("ChapterName", ValueKind::Text, Subject::Other),
        Self::new("BroadcastName", ValueKind::Text, Subject::Other),
        Self::new("BroadcastURL", ValueKind::Text, Subject::Other),
        Self::new("WhiteTitle", ValueKind::Text, Subject::Other),
        Self::new("WhiteTeam", ValueKind::Text, Subject::Other),
        Self::new("WhiteTeamCountry", ValueKind::Text, Subject::Other),
        Self::new("WhiteCountry", ValueKind::Text, Subject::Other),
        Self::new("WhiteFed", ValueKind::Text, Subject::Other),
        Self::new("WhiteFideId", ValueKind::Text, Subject::Other),
        Self::new("WhiteRatingDiff", ValueKind::Text, Subject::Other),
        Self::new("WhiteNA", ValueKind::Text, Subject::Other),
        Self::new("WhiteType", ValueKind::Text, Subject::Other),
        Self::new("BlackTitle", ValueKind::Text, Subject::Other),
        Self::new("BlackTeam", ValueKind::Text, Subject::Other),
        Self::new("BlackTeamCountry", ValueKind::Text, Subject::Other),
        Self::new("BlackCountry", ValueKind::Text, Subject::Other),
        Self::new("BlackFed", ValueKind::Text, Subject::Other),
        Self::new("BlackFideId", ValueKind::Text, Subject::Other),
        Self::new("BlackRatingDiff", ValueKind::Text, Subject::Other),
        Self::new("BlackNA", ValueKind::Text, Subject::Other),
        Self::new("BlackType", ValueKind::Text, Subject::Other),
    ];

    /// The tags whose impossible values get advice.
    pub(super) const VALIDATED: [Self; 6] = {
        let (mut tags, mut count, mut index) = ([Self::ALL[0]; _], 0, 0);
        while index < Self::ALL.len() {
            if Self::ALL[index].is_validated {
                tags[count] = Self::ALL[index];
                count += 1;
            }
            index += 1;
        }
        assert!(count == tags.len());
        tags
    };

    const fn validated(self) -> Self {
        Self { is_validated: true, ..self }
    }

    const fn new(name: &'static str, kind: ValueKind, subject: Subject) -> Self {
        Self { name, kind, subject, is_validated: false }
    }

    /// Returns the tag that `name` names, in any letter case.
    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)).copied()
    }

    /// Returns the tag of which `name` is probably a misspelling: the nearest within one edit, or
    /// two if both names have eight letters or more. Returns `None` if `name` is well known.
    pub fn suggest(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let candidates = Self::ALL.iter().filter_map(|&tag| {
            let max_distance = match name.len().min(tag.name.len()) {
                ..3 => 0,
                3..8 => 1,
                _ => 2,
            };
            let distance = strsim::osa_distance(&name, &tag.name.to_ascii_lowercase());
            (distance <= max_distance).then_some((distance, tag))
        });
        let (distance, tag) = candidates.min_by_key(|&(distance, _)| distance)?;
        (distance > 0).then_some(tag)
    }

    /// Returns the name, in its usual letter case.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Returns the kind of the tag's values.
    pub const fn kind(self) -> ValueKind {
        self.kind
    }

    /// Returns whether this tag with `value` is a URL, id or time, in which two records of one game
    /// do not differ. `Site` is one only if `value` is a URL.
    pub fn identifies_game(self, value: &str) -> bool {
        match self.subject {
            Subject::Identity => !is_unknown_value(value),
            Subject::Location => {
                // A URL may have no scheme, as in `lichess.org/abcdefgh`.
                let has_host = |(host, _): (&str, _)| host.trim_end_matches('.').contains('.');
                let value = value.trim();
                value.contains("://")
                    || !value.contains(' ') && value.split_once('/').is_some_and(has_host)
            }
            Subject::Moves | Subject::Other => false,
        }
    }

    /// Returns whether the value depends on the recorded moves, as that of `PlyCount` does.
    pub const fn describes_moves(self) -> bool {
        matches!(self.subject, Subject::Moves)
    }
}

/// Returns whether the tag value `value` is empty or a placeholder, such as `?`, `-`, `*`,
/// `????.??.??` or `??:??:??`.
///
/// ```
/// assert!(stamma::pgn::is_unknown_value("????.??.??"));
/// ```
pub fn is_unknown_value(value: impl AsRef<[u8]>) -> bool {
    let value = value.as_ref();
    let has_only = |bytes: &[u8]| value.iter().all(|byte| bytes.contains(byte));
    has_only(b"?-* ") || value.contains(&b'?') && has_only(b"?-.:/ ")
}
