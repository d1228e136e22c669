'use client'

import { X } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type DragEvent, Fragment, type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { cn } from '@/components/ui/cn'
import { TextareaField } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { type Outcome, upload } from '@/components/ui/outcome'
import type { SearchTopic } from '@/lib/evidence/searches/model'
import type { SearchView } from '@/lib/triage/cases/search-view'
import type { LogReply } from '@/lib/triage/logs/search-log'
import type { Host } from '@/lib/triage/rules/case'
import { listSearchHosts } from '@/lib/triage/rules/searches/request'
import { CoveredHosts } from './covered-hosts'

interface Props {
  view: SearchView
  topic: SearchTopic
  hosts: Host[]
  linkUrl: string | null
}

/** On the question about attack traces only. */
export function LogDrop({ view: { runId, unitId }, topic, hosts, linkUrl }: Props): ReactNode {
  const own = `/api/v1/runs/${runId}/logs${unitId ? `?unitId=${unitId}` : ''}`
  return (
    topic === 'traces' && <DropZone url={linkUrl ? `${linkUrl}/logs?runId=${runId}` : own} hosts={hosts} />
  )
}

/** Takes logs and asks what only their uploader knows. It has no form of its own, since it may stand in one. */
function DropZone({ url, hosts }: { url: string; hosts: Host[] }): ReactNode {
  const t = useTranslations()
  const router = useRouter()
  const [dragging, setDragging] = useState(false)
  const [files, setFiles] = useState<File[]>([])
  const [covered, setCovered] = useState<string[]>([])
  const [patterns, setPatterns] = useState('')
  const [progress, setProgress] = useState<{ name: string; percent: number } | null>(null)
  const [results, setResults] = useState<[name: string, Outcome<LogReply>][]>([])

  function add(more: File[]): void {
    // Other logs may be of other hosts, so the last choice is not carried over.
    if (files.length === 0) setCovered([])
    setFiles([...files, ...more])
  }

  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setDragging(event.type === 'dragover')
    if (event.type === 'drop' && !progress) add([...event.dataTransfer.files])
  }

  async function search(): Promise<void> {
    setResults([])
    const fields = { hosts: covered.join('\n'), patterns }
    for (const file of files) {
      const { name } = file
      const outcome = await upload<LogReply>(url, file, (percent) => setProgress({ name, percent }), fields)
      setResults((before) => [...before, [name, outcome]])
      if (outcome.ok) setFiles((before) => before.filter((each) => each !== file))
    }
    setProgress(null)
    router.refresh()
  }

  return (
    <fieldset
      aria-label={t('logs.title')}
      disabled={progress !== null}
      className={cn(
        'min-w-0 space-y-3 rounded-md border border-dashed p-3',
        dragging && 'border-accent bg-subtle',
      )}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      <div className="flex flex-wrap items-center gap-2">
        <FileButton size="small" label={t('logs.choose')} onFiles={add} />
        <span className="min-w-0 flex-1 basis-64 text-muted text-xs">{t('logs.drop')}</span>
      </div>
      {results.map(([name, outcome], at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two files may share a name, and the list only grows
        <Fragment key={at}>
          {outcome.ok ? (
            <Callout tone={outcome.value.hosts.length > 0 ? 'neutral' : 'unknown'} className="wrap-anywhere">
              {t('logs.searched', { name, lines: outcome.value.lines, total: outcome.value.total })}{' '}
              {outcome.value.hosts.length === 0 && t('logs.noHosts')}
            </Callout>
          ) : (
            <FailureNote about={name} failure={outcome} />
          )}
        </Fragment>
      ))}
      {files.length > 0 && (
        <>
          <ul className="flex flex-wrap gap-2">
            {files.map((file, at) => (
              <li
                key={`${file.name} ${String(at)}`}
                className="flex items-center gap-1 rounded-md bg-subtle pl-2"
              >
                <span className="wrap-anywhere">{file.name}</span>
                <Button
                  size="small"
                  variant="ghost"
                  aria-label={t('logs.remove', { name: file.name })}
                  onClick={() => setFiles(files.filter((each) => each !== file))}
                >
                  <X />
                </Button>
              </li>
            ))}
          </ul>
          <CoveredHosts hosts={listSearchHosts(hosts)} chosen={covered} onChange={setCovered} />
          <TextareaField
            label={t('logs.patterns')}
            hint={t('logs.patternsHint')}
            spellCheck={false}
            value={patterns}
            onChange={({ target }) => setPatterns(target.value)}
          />
          <div className="flex flex-wrap items-center gap-3">
            <Button variant="primary" busy={progress !== null} onClick={search}>
              {t('logs.search')}
            </Button>
            <span role="status" className="text-muted">
              {progress && t(progress.percent < 100 ? 'common.uploading' : 'logs.searching', progress)}
            </span>
          </div>
        </>
      )}
    </fieldset>
  )
}
