const MB = 1024 * 1024

/** Python's memory and folder limits are settings. */
export const CODE_LIMITS = {
  /** For each language, in one server process. Further steps wait their turn. */
  children: 8,
  printBytes: MB,
  hostCalls: 10_000,
  valueLevels: 200,
  pythonTasks: 64,
  folderEntries: 20_000,
  javascriptMemoryBytes: 256 * MB,
  javascriptStackBytes: 256 * 1024,
} as const

export const megabytes = (count: number): number => count * MB
