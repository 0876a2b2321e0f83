//! The flags that say what can be seen and hit.

use pick3d::{Cull, Query};

#[derive(Clone, Copy, clap::ValueEnum)]
enum CullFlag {
    None,
    Back,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What can be hit")]
pub(crate) struct RuleArguments {
    /// The side of faces that rays pass through
    #[arg(long, value_name = "SIDE", default_value = "none")]
    cull: CullFlag,
}

impl RuleArguments {
    pub(crate) fn apply<'a, V>(&self, query: Query<'a, V>) -> Query<'a, V> {
        query.cull(match self.cull {
            CullFlag::None => Cull::None,
            CullFlag::Back => Cull::Back,
        })
    }
}
