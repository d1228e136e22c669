'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { FileButton } from '@/components/ui/file-button'
import { type Outcome, upload } from '@/components/ui/outcome'
import { usePolling } from '@/components/ui/use-polling'
import { usePhrase } from '@/i18n/use-phrase'
import { andMore } from '@/lib/base/problems'
import type { ImportResult } from '@/lib/evidence/intel/import'
import type { UnfinishedImport } from '@/lib/evidence/intel/import/checkpoints'
import { IMPORTED_FILES } from '@/lib/evidence/model/sources'

const POLL_MS = 1_000

export function IntelImport({
  unfinished,
  listImports,
}: {
  unfinished: UnfinishedImport[]
  listImports: () => Promise<Outcome<UnfinishedImport[]>>
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const router = useRouter()
  const [progress, setProgress] = useState<{ name: string; percent: number } | null>(null)
  const [results, setResults] = useState<[name: string, Outcome<ImportResult>][]>([])
  const [imports, setImports] = useState(unfinished)
  const running = imports.filter((each) => each.isRunning)

  async function check(): Promise<void> {
    const outcome = await listImports().catch(() => null)
    if (!outcome?.ok) return
    setImports(outcome.value)
    // One that was started elsewhere has ended, so the counts have changed.
    if (!progress && outcome.value.length < imports.length) router.refresh()
  }
  usePolling(progress?.percent === 100 || running.length > 0 ? POLL_MS : null, check)

  async function send(files: File[]): Promise<void> {
    setResults([])
    for (const file of files) {
      const outcome = await upload<ImportResult>('/api/v1/intel/import', file, (percent) =>
        setProgress({ name: file.name, percent }),
      )
      setResults((before) => [...before, [file.name, outcome]])
    }
    await check()
    setProgress(null)
    router.refresh()
  }

  return (
    <Card title={t('sources.import')}>
      <p className="text-muted">{t('sources.importIntro', { files: say(IMPORTED_FILES) })}</p>
      <FileButton variant="primary" label={t('sources.choose')} disabled={progress !== null} onFiles={send} />
      {results.map(([name, outcome]) =>
        outcome.ok ? (
          <Imported key={name} name={name} result={outcome.value} />
        ) : (
          <FailureNote key={name} failure={outcome} />
        ),
      )}
      {imports.map(({ id, isRunning, ...soFar }) =>
        isRunning ? (
          <div key={id} role="status">
            {t('sources.progress', soFar)}
            <progress className="block h-2 w-full" max={100} value={soFar.percent} aria-label={soFar.name} />
          </div>
        ) : (
          <Callout key={id} tone="warning">
            {t('sources.interrupted', soFar)}
          </Callout>
        ),
      )}
      {progress && (progress.percent < 100 || running.length === 0) && (
        <p role="status">
          {progress.percent < 100 ? t('common.uploading', progress) : t('sources.reading', progress)}
        </p>
      )}
    </Card>
  )
}

function Imported({ name, result }: { name: string; result: ImportResult }): ReactNode {
  const t = useTranslations('sources')
  const say = usePhrase()
  const { records, kevEntries: entries, unchanged, problems, skipped, unlisted = 0 } = result
  const leftOut = [
    ...problems.map(({ file, message }) => `${file}: ${say(message)}`),
    ...skipped.map(({ file, reason }) => `${file}: ${say(reason)}`),
  ]
  return (
    <Callout tone={problems.length > 0 ? 'warning' : 'good'}>
      {t('imported', { name, records, entries, unchanged })}
      {result.resumed > 0 && <p>{t('resumed', { count: result.resumed })}</p>}
      {leftOut.length > 0 && (
        <details open={problems.length > 0}>
          <summary>{t('leftOut', { count: leftOut.length + unlisted })}</summary>
          <p className="max-h-64 overflow-y-auto whitespace-pre-line text-xs">
            {[...leftOut, ...(unlisted > 0 ? [say(andMore(unlisted))] : [])].join('\n')}
          </p>
        </details>
      )}
    </Callout>
  )
}
