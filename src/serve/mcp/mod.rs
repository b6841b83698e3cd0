//! The Model Context Protocol over lines of JSON, for a server that has only tools.

mod params;
mod protocol;
mod session;

use serde_json::Value;

pub use params::Arguments;
pub use protocol::{Error, INVALID_PARAMS, failure, text_result};
pub use session::serve;

pub trait Tools: Sync {
    /// The `tools` of `tools/list`. They never change.
    fn list(&self) -> Vec<Value>;

    /// What a model should know before its first call.
    fn instructions(&self) -> Option<&str> {
        None
    }

    /// Gives the result of `tools/call`. `cancelled` turns true when nobody waits for it any more.
    fn call(&self, name: &str, arguments: &Arguments, cancelled: &dyn Fn() -> bool) -> Result<Value, Error>;
}
