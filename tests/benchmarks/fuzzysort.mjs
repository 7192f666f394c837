// Reads a JSON list of paths, then one query per line. For each query, prints the milliseconds that
// it took and the first five matches.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { default: fuzzysort } = await import(pathToFileURL(process.argv[2]));
let targets;
for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const matches = targets ? fuzzysort.go(line, targets, { limit: 50 }) : [];
  const milliseconds = performance.now() - start;
  targets ??= fuzzysort.snapshot(JSON.parse(line));
  const topFive = matches.slice(0, 5).map((match) => match.target);
  console.log(JSON.stringify({ milliseconds, topFive }));
}
