import type { HookKind } from './channel-schema'

type Robot = Exclude<HookKind, 'webhook'>

const MINUTE_MS = 60_000

/** A little under what each allows a robot (20, 20 and 100 a minute), to leave room for a test message. */
export const QUOTAS: Record<string, { messages: number; windowMs: number }[] | undefined> = {
  wecom: [{ messages: 18, windowMs: MINUTE_MS }],
  dingtalk: [{ messages: 18, windowMs: MINUTE_MS }],
  feishu: [
    { messages: 90, windowMs: MINUTE_MS },
    { messages: 4, windowMs: 1000 },
  ],
} satisfies Record<Robot, unknown>

/** The codes for “busy” and “too many messages”, with how long the robot is then blocked. */
const PAUSES: Record<Robot, Record<number, number>> = {
  wecom: { [-1]: 0, 45009: MINUTE_MS, 45033: 0 },
  dingtalk: { [-1]: 0, 130101: 10 * MINUTE_MS, 410100: 10 * MINUTE_MS, 660026: 10 * MINUTE_MS },
  feishu: { 11232: 0, 11233: 0 },
}

/** Undefined for a refusal that waiting does not mend. */
export function pauseAfter(kind: Robot, code: number, said: string): number | undefined {
  // The words count too: Feishu's 9499 is both its rate limit and a malformed message.
  return (
    PAUSES[kind][code] ?? (/too many (request|message)|too fast|frequency limit/i.test(said) ? 0 : undefined)
  )
}
