export interface VersionBound {
  version: string
  inclusive: boolean
}

/** Versions that are affected. What cannot be read is kept as text and never counts as safe. */
export type VersionRange =
  | { kind: 'exact'; version: string }
  | { kind: 'between'; from: VersionBound | null; to: VersionBound | null }
  /** `isCommits`: it was understood, as commits, which say nothing about release numbers. */
  | { kind: 'unreadable'; text: string; isCommits?: boolean }
