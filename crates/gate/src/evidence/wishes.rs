//! Says what a command would do to a card or a server, for the person to confirm.

use askfirst_core::text;

use crate::gate::Gate;
use askfirst_api::Request;

impl Gate {
    /// What follows "A command wants to", and the details. `None` for a request of another kind.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest are described elsewhere")]
    pub(crate) fn evidence_wish(
        &self,
        request: &Request,
    ) -> Result<Option<(String, Vec<String>)>, String> {
        let (wish, details) = match request {
            Request::SetExample(request) => {
                let calls = self.plan_example(request)?.1.into_iter().map(|example| {
                    format!(
                        "Each test and check would call {} with {}",
                        example.call.tool, example.call.arguments
                    )
                });
                (format!("save an example call for {}", request.server), calls.collect())
            }
            Request::PinServer(request) => {
                let (_, pinned, _) = self.plan_pin(request)?;
                (
                    format!("pin {}", request.server),
                    vec![format!("{} would become {}.", pinned.from, pinned.to)],
                )
            }
            Request::AddEntry(request) => {
                let settings = self.plan_entry(request)?;
                let words = settings.command.into_iter().chain(settings.args).chain(settings.url);
                let line = words.collect::<Vec<_>>().join(" ");
                let details = vec![line, "Only the tools that read would be listed.".to_owned()];
                (format!("add {} from the catalog", request.name), details)
            }
            Request::PickTools(request) => {
                let tools = request.tools.iter().map(ToString::to_string);
                let writing = "Its sandbox would let it change the folders that it may read.";
                let details =
                    request.may_write.then(|| writing.to_owned()).into_iter().chain(tools);
                (
                    format!("list and acknowledge these tools of {}", request.server),
                    details.collect(),
                )
            }
            Request::RemoveServer(request) => {
                self.plan_removal(request)?;
                let details = vec!["Its rules, approvals and blocks would be deleted.".to_owned()];
                (format!("remove the server {}", request.server), details)
            }
            Request::UndoAdd(request) => {
                (format!("take back the adding of {}", request.server), Vec::new())
            }
            _ => return Ok(None),
        };
        Ok(Some((wish, details.iter().map(|line| text::line(line, 5000)).collect())))
    }
}
