/** For every page of the messenger. */

import "./count.js";
import "./navigation.js";
import "./stranded.js";
