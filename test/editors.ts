import { DraftStore } from '@/components/workflow/editor/sync/draft-store'
import { readQueues } from '@/components/workflow/editor/sync/queue-storage'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { changesSince, getRevision } from '@/lib/engine/library/history'
import { createWorkflow, getDraft } from '@/lib/engine/library/workflows'
import { person } from './runs'

export interface Browser {
  queue: string | null
  /** `mute` loses only the replies to edits. */
  line: 'up' | 'down' | 'mute'
}

export type OpenEditor = DraftStore & { browser: Browser; reload(): Promise<OpenEditor> }

const outcomeOf = <Value>(work: Promise<Value>) =>
  work.then(
    (value) => ({ ok: true as const, value }),
    (error) => ({ ok: false as const, code: error.code, message: error.phrase }),
  )

/** An editor's page on the real library. It exchanges only when told to, so that a test decides the order. */
export async function openAs(
  who: string,
  id: string,
  browser: Browser = { queue: null, line: 'up' },
): Promise<OpenEditor> {
  const actor = person('editor', who)
  const get = <Value>(read: () => Promise<Value>) =>
    browser.line === 'up' ? outcomeOf(read()) : Promise.reject(new Error('down'))
  const store = new DraftStore(
    await getDraft(id),
    {
      async send(edit) {
        if (browser.line === 'down') throw new Error('down')
        const reply = await outcomeOf(
          editWorkflow(actor, id, JSON.parse(JSON.stringify(edit)), undefined, edit),
        )
        if (browser.line === 'mute') throw new Error('mute')
        return reply
      },
      newsAfter: (revision) => get(() => changesSince(id, revision)),
      read: (revision) => get(() => getRevision(id, revision)),
    },
    {
      adopt: () => readQueues(browser.queue ?? '[]'),
      save(queues) {
        browser.queue = JSON.stringify(queues)
        return true
      },
    },
  )
  const [edit, step] = [store.edit.bind(store), store.step.bind(store)]
  const withoutTimer = <Result>(result: Result): Result => {
    // biome-ignore lint/complexity/useLiteralKeys: it is private.
    clearTimeout(store['timer'])
    return result
  }
  store.resume()
  return Object.assign(store, {
    browser,
    edit: (...given: Parameters<typeof edit>) => withoutTimer(edit(...given)),
    step: (...given: Parameters<typeof step>) => withoutTimer(step(...given)),
    reload: () => openAs(who, id, { ...browser }),
  })
}

export async function twoEditors(file: object) {
  const { id } = await createWorkflow(person('editor'), file)
  const stored = async () => (await getDraft(id)).definition
  return { id, wang: await openAs('Wang', id), li: await openAs('Li', id), stored }
}
