/**
 * Keeps the latest answer. The server reads a whole result for each page, so it is asked only when the question changes.
 * @template Loaded
 * @returns {(question: unknown[], load: () => Promise<Loaded>) => Promise<Loaded>}
 */
export function latestAnswer() {
  /** @type {{question: string, answer: Promise<Loaded>} | null} */
  let latest = null;
  return (question, load) => {
    if (latest?.question !== JSON.stringify(question)) {
      latest = {question: JSON.stringify(question), answer: load()};
      latest.answer.catch(() => latest = null);
    }
    return latest.answer;
  };
}
