// Joins static/belfry/client/ into the one file that the docs let people copy. Comments and names are kept.

const BANNER = `// The Belfry client: every event of a room once and in order, over a socket or by polling.
// It has no dependencies and runs in browsers and in Node. The manual is docs/reference/client.md.
//
// Generated from static/belfry/client/ by \`npm run client\`. Make changes there.
`;

/** Within one file, every type is in scope already. */
const dropTypeImports = {
  name: "drop-type-imports",
  transform: (code) => code.replace(/^\/\*\* @import .* \*\/\n/gm, ""),
};

export default {
  input: "static/belfry/client/index.js",
  output: { file: "build/client/client.js", format: "es", banner: BANNER },
  plugins: [dropTypeImports],
  treeshake: false,
};
