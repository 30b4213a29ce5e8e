/**
 * A browser gives entries and handles only for files that come from the disk. Until `endEvent`, this gives them for any
 * dropped file, and it cancels that event if the page has read a file. It is sent as source text, so it stands alone.
 */
function hookDrop(endEvent: string): void {
  let dropping = false;
  let read = false;
  const undos: (() => void)[] = [];
  const replace = (owner: object, name: string, give?: (file: File) => unknown): void => {
    const own = Object.getOwnPropertyDescriptor(owner, name);
    if (!own?.configurable) return;
    const native = own.get ?? own.value;
    function hooked(this: DataTransferItem): unknown {
      read ||= dropping;
      const file = give && this.getAsFile();
      return file ? give(file) : native.call(this);
    }
    Object.defineProperty(owner, name, { [own.get ? "get" : "value"]: hooked });
    undos.push(() => Object.defineProperty(owner, name, own));
  };
  replace(DataTransfer.prototype, "files");
  replace(DataTransferItem.prototype, "getAsFile");
  replace(DataTransferItem.prototype, "webkitGetAsEntry", (file) => ({
    ...{ isFile: true, isDirectory: false, name: file.name, fullPath: `/${file.name}` },
    file: (take: (file: File) => void) => queueMicrotask(() => take(file)),
  }));
  replace(DataTransferItem.prototype, "getAsFileSystemHandle", async (file) => ({
    ...{ kind: "file", name: file.name },
    getFile: async () => file,
  }));
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  window.addEventListener(`${endEvent}-drop`, () => (dropping = true), options);
  const end = (event?: Event): void => {
    stop.abort();
    for (const undo of undos.splice(0)) undo();
    if (read) event?.preventDefault();
  };
  window.addEventListener(endEvent, end, options);
  // If the call ends first, the user's own next drag must find the page as it was.
  window.addEventListener("dragenter", (event) => event.isTrusted && end(), options);
}

export const dropHookSource = (endEvent: string): string =>
  `function(){return[(${hookDrop})(${JSON.stringify(endEvent)})]}`;
