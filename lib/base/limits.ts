const KB = 1024
const MB = 1024 * KB

/** Past one of these the product refuses and names it. Below them nothing is truncated. */
export const LIMITS = {
  workflowNodes: 2_000,
  workflowBytes: 10 * MB,
  nodeCodeBytes: 512 * KB,
  opsPerEdit: 50_000,
  stepOutputBytes: 8 * MB,
  uploadBytes: 100 * MB,
  /** Of a server action: what a page sends, other than a file. */
  actionBytes: 12 * MB,
  jsonValues: 1_000_000,
  /** Far beyond real data, and well short of what overflows the stack when a value is copied or compared. */
  jsonLevels: 200,
  problemsListed: 20,
  /** Of a file that is taken in part. */
  rowsListed: 100,
  taskSeconds: 120,
  importSeconds: 3_600,
  taskHeapBytes: 1536 * MB,
  /** Of the texts that the pool is reading or has yet to read. They stay on the server's heap meanwhile. */
  pooledCharacters: 64_000_000,
  stepsPerRun: 10_000,
  childRuns: 10_000,
  childRunDepth: 5,
  inventoryComponents: 500_000,
  hostsPerTriage: 20_000,
  pastedHostLines: 100_000,
  pastedPackages: 20_000,
  /** That a search keeps. It counts every hit. */
  searchRows: 1_000,
  searchesPerPart: 200,
  /** For one search of a device. */
  deviceSeconds: 120,
  deviceRecords: 100_000,
  units: 500,
  /** Of a regulator's table to fill. */
  tableBytes: 5 * MB,
  tableUnpackedBytes: 20 * MB,
  linkBodyBytes: 8 * MB,
  /** Twenty thousand hosts have fewer. */
  linkValues: 300_000,
  linkMembers: 1_000,
  linkUploads: 20,
  linkUploadBytes: 20 * MB,
  linkLogBytes: 1024 * MB,
  logBytes: 4096 * MB,
  logLineCharacters: MB,
  logSeconds: 600,
  logPatterns: 100,
  logPatternCharacters: 500,
  sealedCopies: 20,
  commentCharacters: 10_000,
  procedureCharacters: 200_000,
  rulesBytes: 128 * KB,
  skillFiles: 200,
  skillFileBytes: 512 * KB,
  skillBytes: 4 * MB,
} as const

/** Rounds up, so that a size just past a limit never prints as the limit. */
export function formatBytes(bytes: number): string {
  if (bytes >= 1024 * MB && bytes % (1024 * MB) === 0) return `${bytes / 1024 / MB} GB`
  if (bytes >= MB) return `${Math.ceil((bytes * 10) / MB) / 10} MB`
  return bytes >= KB ? `${Math.ceil(bytes / KB)} KB` : `${bytes} B`
}

export const PASSWORD_LENGTH = { min: 10, max: 128 }
