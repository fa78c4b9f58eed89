import catalog from "./catalog.json";

/** A tool as hosts see it. */
export interface ToolListing {
  name: string;
  title: string;
  description: string;
  readOnly: boolean;
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

/** The tool table as `npm run generate` wrote it out, so that listing tools loads no handler. */
export const CATALOG = catalog as ToolListing[];
