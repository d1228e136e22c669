'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type DragEvent, type ReactNode, useState } from 'react'
import { noticeOf } from '@/components/triage/case/notice-fields'
import { countDaysOld } from '@/components/triage/inventory/inventory-facts'
import { UploadInventory } from '@/components/triage/inventory/upload-inventory'
import { OpenReview } from '@/components/triage/notice/open-review'
import { useReview } from '@/components/triage/notice/use-review'
import type { FormValues } from '@/components/ui/action-form'
import { Callout, FailureNote } from '@/components/ui/callout'
import { CARD } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Checkbox } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { type Failure, type Outcome, upload } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import type { InventorySummary } from '@/lib/evidence/inventory/model'
import type { NewNotice } from '@/lib/triage/notices/notices'
import { SubjectForm } from './subject-form'

interface Actions {
  start: (input: unknown) => Promise<Outcome>
  readPasted: (text: string) => Promise<Outcome<NewNotice>>
  confirm: (noticeId: string, confirmation: unknown) => Promise<Outcome>
}

/** Longer than a flaw's name may be, or laid out in lines. */
function isNotice(text: string): boolean {
  return text.length > 120 || text.trim().split('\n').length > 2
}

export function StartTriage({
  actions,
  inventories: stored,
  samples,
  model,
}: {
  actions: Actions
  inventories: InventorySummary[]
  samples: string[]
  /** The name of the model that reads notices too. */
  model: string | null
}): ReactNode {
  const t = useTranslations('home')
  const router = useRouter()
  const review = useReview()
  const [added, setAdded] = useState<InventorySummary[]>([])
  const choice = useDraft<string[]>('triage.unticked')
  const unticked = choice.value ?? []
  const [dragging, setDragging] = useState(false)
  const files = useDroppedFiles((notice) => review.open(notice, {}))
  // One that was just imported counts at once, before the page has been drawn again.
  const inventories = [...added.filter(({ id }) => !stored.some((each) => each.id === id)), ...stored]
  const inventoryIds = inventories.map(({ id }) => id).filter((id) => !unticked.includes(id))

  async function start(values: FormValues): Promise<Outcome> {
    const { text = '' } = values
    if (!isNotice(text))
      return choice.save(() =>
        actions.start({
          text,
          notice: noticeOf(values),
          ...(inventoryIds.length > 0 && { inventoryIds }),
        }),
      )
    const outcome = await actions.readPasted(text)
    if (outcome.ok) review.open(outcome.value, values)
    return outcome
  }

  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setDragging(event.type === 'dragover')
    if (event.type === 'drop') void files.take([...event.dataTransfer.files])
  }

  const evidence = (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2 text-muted">
        <FileButton size="small" label={t('choose')} disabled={files.reading !== null} onFiles={files.take} />
        <span role="status">{files.reading ? t('reading', { name: files.reading }) : t('drop')}</span>
      </div>
      {files.failures.map(({ name, failure }) => (
        <FailureNote key={name} about={name} failure={failure} />
      ))}
      {files.surplus.map((name) => (
        <Callout key={name} tone="warning">
          {t('oneNotice', { name })}
        </Callout>
      ))}
      <InventoryChoice
        inventories={inventories}
        ticked={inventoryIds}
        onTick={(id, on) =>
          choice.update(() => (on ? unticked.filter((each) => each !== id) : [...unticked, id]))
        }
      />
    </div>
  )
  return (
    <>
      <section
        aria-label={t('title')}
        className={cn(CARD, 'p-4', dragging && 'outline-dashed outline-2 outline-accent')}
        onDragOver={drag}
        onDragLeave={drag}
        onDrop={drag}
      >
        {review.current ? (
          <OpenReview
            review={review}
            model={model}
            onConfirm={(id, confirmation) =>
              choice.save(() => actions.confirm(id, { ...confirmation, inventoryIds }))
            }
          >
            {evidence}
          </OpenReview>
        ) : (
          <SubjectForm start={start} samples={samples}>
            {evidence}
          </SubjectForm>
        )}
      </section>
      {files.asset && (
        <UploadInventory
          key={`${files.asset.name} ${files.asset.lastModified}`}
          file={files.asset}
          onClose={files.nextAsset}
          onDone={(inventory) => {
            setAdded((all) => [inventory, ...all])
            files.nextAsset()
            router.refresh()
          }}
        />
      )}
    </>
  )
}

export function InventoryChoice({
  inventories,
  ticked,
  onTick,
}: {
  inventories: InventorySummary[]
  ticked: string[]
  onTick: (id: string, on: boolean) => void
}): ReactNode {
  const t = useTranslations('home')
  if (inventories.length === 0) return null
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{t('compareWith')}</legend>
      <div className="flex max-h-36 flex-wrap gap-x-5 gap-y-1 overflow-y-auto">
        {inventories.map((each) => (
          <Checkbox
            key={each.id}
            checked={ticked.includes(each.id)}
            onChange={({ target }) => onTick(each.id, target.checked)}
            label={
              <span className="min-w-0 break-words">
                {each.name}{' '}
                <span className="text-muted text-xs" suppressHydrationWarning>
                  {t('inventory', { hosts: each.hosts, days: countDaysOld(each) })}
                </span>
              </span>
            }
          />
        ))}
      </div>
    </fieldset>
  )
}

/** Spares these an upload. Any other file is told from its content, by the server. */
const ASSET_FILE = /\.(csv|tsv|json|xml|nessus)$/i
/** A larger workbook is an inventory, and is spared being read twice. */
const LARGEST_FLAW_LIST = 2 * 1024 ** 2
/** It may list flaws. If it does not, the inventory's preview says what else is wrong with it. */
const WORKBOOK = /\.(xlsx?|xlsm|et)$/i

async function isAssetFile(file: File): Promise<boolean> {
  if (!WORKBOOK.test(file.name)) return ASSET_FILE.test(file.name)
  if (file.size > LARGEST_FLAW_LIST) return true
  // A web page or a text that was exported under such a name would pass for a notice.
  const start = await file
    .slice(0, 2)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0))
  return !['PK', '\xd0\xcf'].includes(String.fromCharCode(...new Uint8Array(start)))
}

interface DroppedFiles {
  /** The name of the file that is being read. */
  reading: string | null
  failures: { name: string; failure: Failure }[]
  /** Further notices that came with the one that was read. */
  surplus: string[]
  /** The asset file whose turn it is. */
  asset: File | undefined
  nextAsset(): void
  take(files: File[]): Promise<void>
}

/** Sorts files into one notice and a queue of asset files. */
function useDroppedFiles(onNotice: (notice: NewNotice) => void): DroppedFiles {
  const [reading, setReading] = useState<string | null>(null)
  const [failures, setFailures] = useState<DroppedFiles['failures']>([])
  const [surplus, setSurplus] = useState<string[]>([])
  const [assets, setAssets] = useState<File[]>([])

  async function take(files: File[]): Promise<void> {
    setFailures([])
    setSurplus([])
    const areAssets = await Promise.all(files.map(isAssetFile))
    setAssets((queue) => [...queue, ...files.filter((_, at) => areAssets[at])])
    let hasNotice = false
    for (const file of files.filter((_, at) => !areAssets[at])) {
      setReading(file.name)
      const outcome = await upload<NewNotice>('/api/v1/notices', file)
      if (outcome.ok && hasNotice) setSurplus((names) => [...names, file.name])
      else if (outcome.ok) onNotice(outcome.value)
      else if (
        outcome.code === 'asset-file' ||
        (WORKBOOK.test(file.name) && outcome.code !== 'notice-too-large')
      )
        setAssets((queue) => [...queue, file])
      else setFailures((all) => [...all, { name: file.name, failure: outcome }])
      hasNotice ||= outcome.ok
    }
    setReading(null)
  }

  const [asset] = assets
  return {
    reading,
    failures,
    surplus,
    asset,
    nextAsset: () => setAssets((queue) => queue.filter((file) => file !== asset)),
    take,
  }
}
