/** For every page of the messenger. */

import "./confirm.js";
import "./count.js";
import "./sidebar.js";
