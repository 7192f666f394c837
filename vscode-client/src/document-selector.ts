/** The documents that VS Code sends to the server. */

const LANGUAGE_IDS = ["markdown", "prompt", "instructions", "chatagent", "skill", "plaintext"];
const URI_SCHEMES = ["file", "untitled"];
const FILE_PATTERNS = [
  "**/*.{mdc,prompt}",
  "**/.{cursor,windsurf}rules",
  "**/.{gemini,qwen}/commands/**/*.toml",
];

/** Matches every document that might be a prompt. The server decides which of them are. */
export const DOCUMENT_SELECTOR = [
  ...LANGUAGE_IDS.flatMap((language) => URI_SCHEMES.map((scheme) => ({ language, scheme }))),
  ...FILE_PATTERNS.map((pattern) => ({ pattern, scheme: "file" })),
];
