'use client'

import { LoaderCircle } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Dialog } from '@/components/ui/dialog'
import { Checkbox, SelectField, TextField } from '@/components/ui/field'
import { getJson, type Outcome, upload } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import {
  FORMATS,
  findFreeName,
  findNamesake,
  type InventoryPreview,
  type InventorySummary,
  type Mapping,
  type WithPlainWarnings,
} from '@/lib/evidence/inventory/model'
import { ownerKey, unitKey } from '@/lib/evidence/model/unit-names'
import type { UnitName } from '@/lib/triage/rules/units'
import { ColumnMapping } from './column-mapping'
import { ComponentTable } from './component-table'
import { Warnings } from './inventory-facts'

type Preview = WithPlainWarnings<InventoryPreview>

interface Known {
  inventories: Pick<InventorySummary, 'id' | 'name' | 'unit' | 'hosts'>[]
  units: UnitName[]
}

/** `null` while it is loading. If the server cannot be reached, the preview says so. */
function useKnown(): Known | null {
  const [known, setKnown] = useState<Known | null>(null)
  useEffect(() => {
    const lists = ['inventories', 'units'].map((list) => getJson<Partial<Known>>(`/api/v1/${list}`))
    Promise.all(lists).then((replies) =>
      setKnown(
        Object.assign({ inventories: [], units: [] }, ...replies.map((reply) => reply.ok && reply.value)),
      ),
    )
  }, [])
  return known
}

function findUnitId(unit: string | null | undefined, known: Known | null): string {
  if (!unit) return ''
  return ownerKey({ unit }) === ''
    ? 'own'
    : (known?.units.find(({ name }) => unitKey(name) === unitKey(unit))?.id ?? '')
}

/** The file stays in the browser and is sent again for each preview, so the server keeps no copy of it. */
export function UploadInventory({
  file,
  replaces: given,
  onDone,
  onClose,
}: {
  file: File
  replaces?: string
  onDone: (inventory: InventorySummary) => void
  onClose: () => void
}): ReactNode {
  const t = useTranslations('inventory')
  const common = useTranslations('common')
  const say = usePhrase()
  const [name, setName] = useState(file.name.replace(/(?<=.)\.\w+$/, ''))
  const [mapping, setMapping] = useState<Mapping>({})
  const known = useKnown()
  const [chosenUnit, setChosenUnit] = useState<string | null>(null)
  const [wantsReplacing, setWantsReplacing] = useState<boolean | null>(null)
  const namesake = given ? undefined : findNamesake(name, known?.inventories ?? [])
  // Units send files of the same name, so whether this is a newer copy is never guessed.
  const isUndecided = namesake !== undefined && wantsReplacing === null
  const replaces = given ?? (wantsReplacing ? namesake?.id : undefined)
  const replaced = known?.inventories.find(({ id }) => id === replaces)
  const query = String(
    new URLSearchParams({
      mapping: JSON.stringify(mapping),
      ...(chosenUnit !== null && { unitId: chosenUnit }),
    }),
  )
  const previewQuery = replaces ? `${query}&replaces=${replaces}` : query
  const [percent, setPercent] = useState(0)
  const [shown, setShown] = useState<{ query: string; outcome: Outcome<Preview> } | null>(null)
  const { pending, failure, run } = useAction()

  useEffect(() => {
    let isLatest = true
    upload<Preview>(`/api/v1/inventories/preview?${previewQuery}`, file, setPercent).then((outcome) => {
      if (isLatest) setShown({ query: previewQuery, outcome })
    })
    return () => {
      isLatest = false
    }
  }, [file, previewQuery])

  function save(): void {
    const free = name.trim() && findFreeName(name.trim(), known?.inventories ?? [])
    const named = !replaces && free ? `&${new URLSearchParams({ name: free })}` : ''
    const address = `/api/v1/inventories${replaces ? `/${replaces}/replace` : ''}?${query}${named}`
    run(
      () => upload<WithPlainWarnings<InventorySummary>>(address, file, setPercent),
      ({ warningsI18n, ...inventory }) => onDone({ ...inventory, warnings: warningsI18n }),
    )
  }

  const preview = shown?.outcome.ok ? shown.outcome.value : null
  const isReading = shown?.query !== previewQuery || !known
  return (
    <Dialog
      title={t(given ? 'replaceTitle' : 'importTitle', { file: file.name })}
      onClose={onClose}
      className="w-4xl pb-0"
    >
      <div className="space-y-4">
        {shown && !shown.outcome.ok && <FailureNote failure={shown.outcome} />}
        {preview && (
          <>
            <div className="grid gap-3 empty:hidden sm:grid-cols-2">
              {!given && (
                <TextField
                  label={t('name')}
                  value={name}
                  maxLength={200}
                  onChange={({ target }) => setName(target.value)}
                />
              )}
              {known && known.units.length > 0 && (
                <SelectField
                  label={t('whose')}
                  value={chosenUnit ?? findUnitId(replaced?.unit, known)}
                  onChange={({ target }) => setChosenUnit(target.value)}
                  options={[
                    ['', t('asRowsSay')],
                    ['own', t('own')],
                    ...known.units.map((unit) => [unit.id, unit.name] as const),
                  ]}
                />
              )}
            </div>
            {namesake && known && (
              <Callout tone="accent">
                <p>{t('nameTaken', { name: namesake.name, hosts: namesake.hosts })}</p>
                {[true, false].map((choice) => (
                  <Checkbox
                    key={String(choice)}
                    type="radio"
                    name="namesake"
                    className="mt-1 font-medium"
                    label={
                      choice
                        ? t('replaceNamesake')
                        : t('keepBoth', { free: findFreeName(name.trim(), known.inventories) })
                    }
                    checked={wantsReplacing === choice}
                    onChange={() => setWantsReplacing(choice)}
                  />
                ))}
              </Callout>
            )}
            {preview.problem && <Callout tone="danger">{say(preview.problem)}</Callout>}
            <Warnings warnings={preview.warningsI18n} />
            {[...preview.tables.entries()].map(([at, table]) => (
              <ColumnMapping
                key={at}
                table={table}
                corrections={mapping[at + 1] ?? {}}
                canSkip={preview.tables.length > 1}
                onChange={(corrections) => setMapping({ ...mapping, [at + 1]: corrections })}
              />
            ))}
            {preview.sample.length > 0 && (
              <Card flush title={t('sample')}>
                <ComponentTable components={preview.sample} />
              </Card>
            )}
          </>
        )}
        <div className="sticky bottom-0 space-y-3 border-t bg-surface py-4">
          <FailureNote failure={failure} />
          <div className="flex items-center gap-2">
            <p role="status" className="mr-auto flex min-w-0 items-center gap-2">
              {isReading || pending ? (
                <>
                  <LoaderCircle className="size-4 shrink-0 animate-spin" />
                  {percent < 100 ? common('uploading', { name: file.name, percent }) : t('reading')}
                </>
              ) : (
                preview &&
                `${FORMATS[preview.format].name} · ${t('counts', { components: preview.components, hosts: preview.hosts })}`
              )}
            </p>
            <Button onClick={onClose} disabled={pending}>
              {common('cancel')}
            </Button>
            <Button
              variant="primary"
              disabled={isReading || isUndecided || pending || !preview || preview.problem !== null}
              onClick={save}
            >
              {t(replaces ? 'replace' : 'import')}
            </Button>
          </div>
        </div>
      </div>
    </Dialog>
  )
}
