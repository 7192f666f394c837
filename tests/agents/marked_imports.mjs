// For each text in the JSON list on standard input, prints the runs of plain text that the marked
// lexer finds in it. Claude Code was recorded to take its imports from exactly these.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { Lexer } = createRequire(process.argv[2])("marked");

function collectText(token) {
  if (token.type === "html")
    return /^\s*<!--.*-->/s.test(token.raw) ? [token.raw.replace(/<!--.*?-->/gs, "")] : [];
  const inner = [...(token.tokens ?? []), ...(token.items ?? [])].flatMap(collectText);
  return token.type === "text" ? [token.text, ...inner] : inner;
}

const texts = JSON.parse(readFileSync(0, "utf8"));
const lex = (text) => new Lexer({ gfm: false }).lex(text);
console.log(JSON.stringify(texts.map((text) => lex(text).flatMap(collectText))));
