// `damengine.js`: a worker that takes and posts Hub lines.
//
// A worker cannot receive messages while it searches, and shared memory would need special headers
// from the web host. So this worker only listens, and starts a second copy of itself to search.

import { Listener } from "./listener.ts";
import { serve } from "./searcher.ts";

const SEARCHER = "damengine searcher";

if (self.name === SEARCHER) {
  serve();
} else {
  const listener = new Listener(() => new Worker(location.href, { name: SEARCHER }));
  self.onmessage = ({ data }) => listener.receive(data);
}
