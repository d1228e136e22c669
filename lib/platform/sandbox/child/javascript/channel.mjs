import { readSync, writeSync } from 'node:fs'

const CHANNEL = 3
const NEWLINE = 10
const buffer = Buffer.allocUnsafe(64 * 1024)
const pause = new Int32Array(new SharedArrayBuffer(4))
let unread = buffer.subarray(0, 0)

/**
 * Blocks until a line has come. Ends the process when the server has gone.
 * @returns {string}
 */
export function readLine() {
  const parts = []
  for (;;) {
    const end = unread.indexOf(NEWLINE)
    parts.push(Buffer.from(end < 0 ? unread : unread.subarray(0, end)))
    if (end >= 0) {
      unread = unread.subarray(end + 1)
      return Buffer.concat(parts).toString()
    }
    unread = buffer.subarray(
      0,
      patiently(() => readSync(CHANNEL, buffer)),
    )
    if (unread.length === 0) process.exit(0)
  }
}

/**
 * @param {string} line
 * @returns {void}
 */
export function writeLine(line) {
  const bytes = Buffer.from(`${line}\n`)
  for (let sent = 0; sent < bytes.length; ) sent += patiently(() => writeSync(CHANNEL, bytes, sent))
}

/**
 * @param {() => number} transfer
 * @returns {number}
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error)
      if (code !== 'EAGAIN' && code !== 'EINTR') process.exit(0)
      Atomics.wait(pause, 0, 0, 1)
    }
  }
}
