#!/usr/bin/env node
// A command that is one call to the bridge starts from a small CommonJS bundle, which loads in half the time.
const { existsSync } = require("node:fs");

if (!existsSync(`${__dirname}/../dist/calls.cjs`)) {
  console.error("pillion is not built yet. Run `npm run build` in its folder.");
  process.exit(1);
}
if (/^(serve|mcp|setup|remove|doctor|extension|filters)$/.test(process.argv[2])) import("../dist/cli.js");
else require("../dist/calls.cjs");
