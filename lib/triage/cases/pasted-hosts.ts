import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import { readHostText } from '@/lib/triage/rules/host-input/read-hosts'

export async function readPastedHosts(text: string): Promise<ReturnType<typeof readHostText>> {
  return text.length <= SHORT_TEXT ? readHostText(text) : inPool('readHostText', [text])
}
