import { isAppError, messageOf } from '@/lib/base/errors'
import { currentLogSettings, log } from '@/lib/platform/config/log'

export const EXIT = { fine: 0, problems: 1, unusableInput: 2, couldNotRun: 3 } as const

let json = false
let printed = false

/** From now on stdout carries one JSON value and nothing else, whatever a library logs. */
export function switchToJson(): void {
  json = true
  console.log = console.error
  console.info = console.error
}

/** A command's one result: `value` under `--json`, otherwise `text`. */
export function printResult(value: unknown, text: string): void {
  printed = true
  process.stdout.write(`${json ? JSON.stringify(value) : printable(text)}\n`)
}

export function printProgress(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** Text from a record or a file must not be able to send the terminal commands. */
function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
}

/** Reports a failure and returns its exit code. Only an unexpected one shows its stack. */
export function printError(error: unknown): number {
  const known = isAppError(error) ? error : null
  if (json && !printed) {
    printResult(
      { ...known?.details, error: { code: known?.code ?? 'internal', message: messageOf(error) } },
      '',
    )
  }
  if (currentLogSettings().format === 'json') log.error(messageOf(error), { error })
  else
    printProgress(known ? `paicha: ${known.message}` : ((error as Error | null)?.stack ?? messageOf(error)))
  // A workflow refused for its errors was readable: that is "problems found".
  if (!known || 'problems' in known.details) return EXIT.problems
  return known.kind === 'unavailable' ? EXIT.couldNotRun : EXIT.unusableInput
}
