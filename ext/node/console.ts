// node:console

import { console } from "./console/global.ts";

export default console;
