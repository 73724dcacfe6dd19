/** What the workbench shows for an open file. */
export interface Workspace {
  /** A line under the file's name. */
  readonly about: HTMLElement;
  readonly element: HTMLElement;
  /** Ends its workers. */
  close(): void;
}
