import type { Transaction } from './client'

/** On its way through Prisma a value takes over ten times its size in memory, so files travel in pieces. */
const PIECE_BYTES = 2 * 1024 * 1024

/** Gathers the pieces in a large object, since appending to a column would rewrite it for each. `use` gets its id. */
export async function withStaged<Value>(
  tx: Transaction,
  bytes: Uint8Array,
  use: (oid: string) => Promise<Value>,
): Promise<Value> {
  const [{ id }] = await tx.$queryRaw<[{ id: string }]>`SELECT lo_create(0)::text AS id`
  for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
    await tx.$executeRaw`SELECT lo_put(${id}::oid, ${offset}, ${bytes.subarray(offset, offset + PIECE_BYTES)})`
  }
  const value = await use(id)
  await tx.$executeRaw`SELECT lo_unlink(${id}::oid)`
  return value
}

/** `read` counts from 1, as `substr` does. */
export async function gatherPieces(
  size: number,
  read: (from: number, length: number) => Promise<[{ piece: Uint8Array }]>,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(size)
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    const [{ piece }] = await read(offset + 1, PIECE_BYTES)
    bytes.set(piece, offset)
  }
  return bytes
}
