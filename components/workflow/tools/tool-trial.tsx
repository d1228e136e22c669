'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import type { Outcome } from '@/components/ui/outcome'
import { InputForm } from '@/components/workflow/library/input-form'
import type { Trial } from '@/lib/engine/runs/trials'
import type { ToolSetup } from '@/lib/workflow/validate/setup'
import { SubjectField, TrialResult } from './trial-result'

const INPUT_TYPES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'number',
  integer: 'number',
  boolean: 'flag',
}

export function ToolTrial({
  tool: { name, args },
  tryTool,
}: {
  tool: ToolSetup
  tryTool: (trial: unknown) => Promise<Outcome<Trial>>
}): ReactNode {
  const t = useTranslations('trial')
  const [subject, setSubject] = useState('')
  const [trial, setTrial] = useState<Trial | null>(null)
  return (
    <>
      <InputForm
        closed
        inputs={args.map(({ key, required, type }) => ({ key, required, type: INPUT_TYPES[type] ?? 'json' }))}
        name={`tool.${name}`}
        again
        submit={t('runTool')}
        action={(input) => {
          setTrial(null)
          return tryTool({ name, args: input, subject: subject || undefined })
        }}
        onDone={setTrial}
      >
        {name.startsWith('triage.') && <SubjectField value={subject} onChange={setSubject} />}
      </InputForm>
      {trial && <TrialResult trial={trial} />}
    </>
  )
}
