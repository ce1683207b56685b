//! The kinds of finding. Their kebab-case names are part of the JSON interface, so a variant is
//! never renamed.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    // Any command.
    ChangedFile,
    Config,
    Conflict,
    Encoding,
    Git,
    InputFile,
    Io,
    Listen,
    MissingFile,
    OutsideRoot,
    Platform,
    Strict,
    TooLarge,
    Usage,

    // The book.
    BothChanged,
    DeadAnchor,
    Directive,
    Drift,
    Fence,
    ForeignFile,
    HandKept,
    LostBlock,
    Marker,
    MissingPage,
    NoReadme,
    NotAdopted,
    NotExact,
    OtherSource,
    PageEdited,
    PageFormat,
    PrivateFile,
    SiteList,
    StaleContents,
    StaleFile,
    StaleFileBlock,
    StaleTitle,
    Theme,
    TooDeep,
    Unexpressible,
    WouldAdd,
    WouldLose,

    // The loop.
    AgentsDiary,
    AgentsTooLong,
    AgentsUnread,
    BroadTopic,
    ChangedStory,
    ClaudeAsRoot,
    ContextSize,
    Crlf,
    DependencyCycle,
    DroppedStory,
    DuplicateId,
    GenericCriteria,
    InvalidJson,
    InvalidPrd,
    Journal,
    LargeStory,
    Locked,
    MissingAgent,
    MissingTool,
    NoChecks,
    NoCriteria,
    NoPatterns,
    NoRepository,
    NoSpecs,
    NoStories,
    NotExecutable,
    Placeholder,
    Stop,
    Template,
    UnknownAgent,
    UnknownDependency,
}

impl Rule {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
