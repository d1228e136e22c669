import type { Phrase } from '@/lib/base/language'

/** Plain text, in the channel's language. */
export interface Message {
  /** The same on every try. */
  id: string
  event: string
  subject: string
  lines: string[]
  /** The last line: where to go. */
  url: string
  /** More members of a plain webhook's body. */
  data?: object
}

/**
 * `passing`: nothing arrived, and another try may work. `refused`: it will not until something is changed.
 * `uncertain`: it may have arrived, so only a person may send it again.
 */
export interface SendFailure {
  kind: 'passing' | 'refused' | 'uncertain'
  reason: Phrase
  /** For this long the service refuses all of the channel's messages. */
  blockedMs?: number
}

/** A name or a prompt cannot start a header or a line of its own, or turn the text around it. */
export function oneLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .trim()
}

export function textOf({ subject, lines, url }: Message): string {
  return [subject, '', ...lines, url].map(oneLine).join('\n')
}

export function mayHaveArrived({ en, zh }: Phrase): SendFailure {
  return {
    kind: 'uncertain',
    reason: {
      en: `It may have arrived, so it is not sent again by itself. ${en}`,
      zh: `消息可能已送达，因此不会自动重发。${zh}`,
    },
  }
}

/** A service may quote what it was sent. */
export function hiding(secrets: (string | null)[], failure: SendFailure): SendFailure {
  const hide = (text: string): string =>
    secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '[hidden]') : rest), text)
  return { ...failure, reason: { en: hide(failure.reason.en), zh: hide(failure.reason.zh) } }
}
