// Downloads that block the worker, since R code cannot wait in any other way.

/** What an address holds. Throws the cause, in words for the user. */
export function download(address: string, milliseconds = 0): Uint8Array {
  const request = new XMLHttpRequest();
  request.responseType = "arraybuffer";
  try {
    request.open("GET", address, false);
    request.timeout = milliseconds;
    request.send();
  } catch (cause) {
    if (cause instanceof DOMException && cause.name === "TimeoutError") {
      throw new Error(`no answer in ${milliseconds / 1000} seconds`);
    }
    throw new Error(
      "the server cannot be reached, or does not let web pages read its files (CORS); " +
        "download the file yourself, and drop it on this page",
    );
  }
  if (request.status !== 200) {
    throw new Error(`HTTP status was '${request.status} ${request.statusText}'`);
  }
  return new Uint8Array(request.response);
}
