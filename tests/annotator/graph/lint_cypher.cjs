// Reads a JSON list of statements, and prints what Neo4j's own parser finds wrong with them.
const { lintCypherQuery } = require("@neo4j-cypher/language-support");

const statements = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const faults = statements.flatMap((statement) => {
  const found = lintCypherQuery(statement, {});
  return (found.diagnostics ?? found).filter(({ severity }) => severity === 1).map(({ message }) => message);
});
console.log(JSON.stringify(faults));
