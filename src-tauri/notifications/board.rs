//! Decides which notifications should be up. It does no I/O and reads no clock.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use askfirst_api::{Overview, Page};

use askfirst_core::names::QuestionId;
use askfirst_core::prompt::Prompt;

use super::Toast;

/// More than this many at once are a burst.
const MOST_AT_ONCE: usize = 3;
/// News this close together counts as arriving at once.
const NEWS_SPAN: Duration = Duration::from_secs(5);
/// Older news is taken down, so that a service that never reports a closing costs no memory.
const MOST_NEWS: usize = 64;

/// Names a notification for as long as it should be up. A new name alerts the person anew.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    News(u64),
    Digest(u64),
    Edit(QuestionId),
    Question(QuestionId),
    Questions(u64),
    /// The self-test's.
    Trial,
}

struct News {
    number: u64,
    time: Instant,
    toast: Toast,
    /// The number of the digest that stands for it.
    digest: Option<u64>,
}

#[derive(Default)]
pub struct Board {
    /// The questions that the summary stands for.
    folded: BTreeSet<QuestionId>,
    summaries: u64,
    /// Questions that need no notification: the person has had one and put it away.
    dismissed: BTreeSet<QuestionId>,
    news: Vec<News>,
    told: u64,
}

impl Board {
    pub fn tell(&mut self, toast: Toast, now: Instant) {
        self.told += 1;
        self.news.push(News { number: self.told, time: now, toast, digest: None });
        self.news.drain(..self.news.len().saturating_sub(MOST_NEWS));
        let start = self.news.partition_point(|news| now.duration_since(news.time) > NEWS_SPAN);
        let recent = &mut self.news[start..];
        if recent.len() > MOST_AT_ONCE {
            let digest = recent[0].digest.or(Some(recent[0].number));
            recent.iter_mut().for_each(|news| news.digest = digest);
        }
    }

    /// The person clicked or closed it, or it expired. That answers nothing.
    pub fn dismiss(&mut self, topic: &Topic) {
        match topic {
            Topic::News(number) => self.news.retain(|news| news.number != *number),
            Topic::Digest(number) => self.news.retain(|news| news.digest != Some(*number)),
            Topic::Question(id) => self.dismissed.extend([id.clone()]),
            Topic::Questions(_) => self.dismissed.append(&mut self.folded),
            Topic::Edit(_) | Topic::Trial => {}
        }
    }

    /// A new notification service knows nothing of the old one's news, which is stale by now.
    #[cfg(target_os = "linux")]
    pub fn forget_news(&mut self) {
        self.news.clear();
    }

    pub fn wanted(&mut self, overview: &Overview) -> BTreeMap<Topic, Toast> {
        let mut wanted = self.questions(&overview.questions);
        for profile in &overview.profiles {
            if let Some(edit) = &profile.edit {
                let topic = Topic::Edit(edit.id.clone());
                wanted.insert(topic, Toast::edit(&profile.name, edit));
            }
        }
        self.news.retain(|news| !is_reviewed(&news.toast.page, overview));
        let mut digests: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
        for news in &self.news {
            match news.digest {
                Some(number) => digests.entry(number).or_default().push(&news.toast.title),
                None => wanted.extend([(Topic::News(news.number), news.toast.clone())]),
            }
        }
        wanted.extend(digests.iter().map(|(n, titles)| (Topic::Digest(*n), Toast::digest(titles))));
        wanted
    }

    fn questions(&mut self, open: &[Prompt]) -> BTreeMap<Topic, Toast> {
        let ids: BTreeSet<&QuestionId> = open.iter().map(|prompt| &prompt.id).collect();
        self.folded.retain(|id| ids.contains(id));
        self.dismissed.retain(|id| ids.contains(id));
        let (mut folded, mut single): (Vec<&Prompt>, Vec<&Prompt>) = open
            .iter()
            .filter(|prompt| !self.dismissed.contains(&prompt.id))
            .partition(|prompt| self.folded.contains(&prompt.id));

        // A burst lasts while any of its calls still waits.
        let in_burst = folded.iter().any(|prompt| prompt.waiting > 0);
        if in_burst || single.len() > MOST_AT_ONCE {
            self.summaries += u64::from(!in_burst);
            self.folded.extend(single.iter().map(|prompt| prompt.id.clone()));
            folded.append(&mut single);
        }
        let first = folded.iter().find(|prompt| prompt.waiting > 0).or(folded.first());
        let summary =
            first.map(|first| (Topic::Questions(self.summaries), Toast::questions(first, &folded)));
        let alone = |prompt: &Prompt| (Topic::Question(prompt.id.clone()), Toast::question(prompt));
        single.into_iter().map(alone).chain(summary).collect()
    }
}

fn is_reviewed(page: &Page, overview: &Overview) -> bool {
    let Page::Changes { profile, server } = page else { return false };
    let mut views = overview.servers.iter();
    !views.any(|view| view.profile == *profile && view.name == *server && view.unreviewed > 0)
}

#[cfg(test)]
mod tests {
    use askfirst_api::{ServerState, ServerView};
    use askfirst_core::prompt::{Answer, Choice};

    use super::super::toast::BODY;
    use super::*;
    use crate::action::Action;
    use crate::fixtures::{asking, question, server};

    fn titles(board: &mut Board, overview: &Overview) -> Vec<String> {
        board.wanted(overview).into_values().map(|toast| toast.title).collect()
    }

    #[test]
    fn a_question_answered_elsewhere_loses_its_notification() {
        let mut board = Board::default();
        assert_eq!(board.wanted(&asking(0..2)).len(), 2);
        let left: Vec<Topic> = board.wanted(&asking(1..2)).into_keys().collect();
        assert_eq!(left, [Topic::Question("q1".into())]);
    }

    #[test]
    fn a_burst_is_one_summary_until_its_last_question_ends() {
        let mut board = Board::default();
        let first: Vec<Topic> = board.wanted(&asking(0..4)).into_keys().collect();
        assert_eq!(titles(&mut board, &asking(0..50)), ["50 questions waiting for you"]);
        assert_eq!(board.wanted(&asking(49..50)).into_keys().collect::<Vec<_>>(), first);
        assert!(board.wanted(&asking(0..0)).is_empty());
    }

    #[test]
    fn a_question_after_a_burst_has_timed_out_gets_its_own_buttons() {
        let mut board = Board::default();
        let mut overview = asking(0..9);
        board.wanted(&overview);
        overview.questions.iter_mut().for_each(|prompt| prompt.waiting = 0);
        overview.questions.push(question("late"));
        assert!(board.wanted(&overview).contains_key(&Topic::Question("late".into())));
    }

    #[test]
    fn a_dismissed_summary_does_not_hide_the_next_question() {
        let mut board = Board::default();
        let (summary, _) = board.wanted(&asking(0..9)).pop_first().unwrap();
        board.dismiss(&summary);
        let left: Vec<Topic> = board.wanted(&asking(0..10)).into_keys().collect();
        assert_eq!(left, [Topic::Question("q9".into())]);
    }

    #[test]
    fn a_burst_of_news_is_one_digest_and_later_news_stands_alone() {
        let (mut board, now) = (Board::default(), Instant::now());
        (0..9).for_each(|_| board.tell(Toast::news("New server", ""), now));
        board.tell(Toast::news("Later", ""), now + 2 * NEWS_SPAN);
        assert_eq!(titles(&mut board, &asking(0..0)), ["Later", "9 updates from Askfirst"]);
    }

    #[test]
    fn news_of_a_change_goes_once_it_is_reviewed() {
        let mail = ServerView { unreviewed: 1, ..server("default", "mail", ServerState::Running) };
        let page = Page::Changes { profile: mail.profile.clone(), server: mail.name.clone() };
        let mut overview = Overview { servers: vec![mail], ..Overview::default() };
        let mut board = Board::default();
        board.tell(Toast::news("mail changed", "").with_review(page), Instant::now());
        assert_eq!(titles(&mut board, &overview), ["mail changed"]);
        overview.servers[0].unreviewed = 0;
        assert!(board.wanted(&overview).is_empty());
    }

    #[test]
    fn only_a_button_of_the_prompt_answers() {
        let toast = Toast::question(&question("q"));
        let open = Some(Action::Open(Page::Question { id: "q".into() }));
        let approve = Action::Answer { id: "q".into(), choice: Choice::new(Answer::Tool, false) };
        let keys: Vec<String> = toast.keys().collect();
        assert_eq!(toast.action(&keys[0]), Some(approve));
        assert_eq!(toast.action(&keys[1]), open);
        assert_eq!(toast.action(BODY), open);
        assert_eq!(toast.action("0"), None);
        assert_eq!(toast.action("__closed"), None);
    }

    #[test]
    fn a_click_on_another_notifications_label_does_what_that_label_says_or_nothing() {
        let toast = Toast::question(&question("q"));
        let other = Toast::news("", "").with_review(Page::Home);
        let review = other.keys().next().unwrap();
        assert_eq!(toast.action(&review), Some(Action::Open(Page::Question { id: "q".into() })));
        assert_eq!(other.action(&toast.keys().next().unwrap()), None);
    }
}
