// All that waits for the person, each with the page that settles it.

import type { Overview, Page, ServerView } from "../api/generated";
import type { IconName } from "../parts/icons";
import { count, inSetUp } from "../window/text";

export interface Waiting {
  icon: IconName;
  title: string;
  detail: string;
  page: Page;
}

export function waiting({ questions, servers, profiles, commands, sign_ins }: Overview): Waiting[] {
  return [
    ...questions.map(({ id, headline, summary }): Waiting => ({
      icon: "question",
      title: headline,
      detail: summary,
      page: { page: "question", id },
    })),
    ...servers
      .filter((server) => server.unreviewed > 0)
      .map(({ profile, name, unreviewed }): Waiting => ({
        icon: "changes",
        title: `${name} has changed`,
        detail: `${count(unreviewed, "change")}${inSetUp(profile)}`,
        page: { page: "changes", profile, server: name },
      })),
    ...profiles
      .filter((profile) => profile.edit)
      .map(({ name, edit }): Waiting => ({
        icon: "file",
        title: `Your rules${inSetUp(name)} were edited to allow more`,
        detail: edit?.widens.join(" ") ?? "",
        page: { page: "rule_edit", profile: name },
      })),
    ...sign_ins.map(({ id, server, summary }): Waiting => ({
      icon: "key",
      title: `Sign in to ${server}`,
      detail: summary,
      page: { page: "sign_in", id },
    })),
    ...commands.map(({ id, title, details }): Waiting => ({
      icon: "execute",
      title,
      detail: details.join(" "),
      page: { page: "command", id },
    })),
  ];
}

export interface Trouble {
  text: string;
  /** The server on whose page it is mended. */
  server?: ServerView;
  /** The profile in whose file it is mended. */
  profile?: string;
}

/** What is broken, each as a sentence. */
export function troubles({ troubles, profiles, servers }: Overview): Trouble[] {
  const failed = servers.filter((server) => server.state === "failed" && server.last_error);
  const errors = profiles.flatMap((profile) => profile.error ?? []);
  const unlisted = errors.filter((error) => !troubles.some((trouble) => trouble.includes(error)));
  return [
    ...[...troubles, ...unlisted].map((text) => ({
      text,
      profile: profiles.find(({ error }) => error && text.includes(error))?.name,
    })),
    ...failed.map((server) => ({ text: `${server.name}: ${server.last_error}`, server })),
  ];
}
