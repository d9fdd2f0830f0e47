import { defineLesson } from 'dsh-kit'
import { doors } from './grader/doors.ts'
import { operating } from './grader/operating.ts'
import { python } from './grader/python.ts'
import { gradeLife, scheduleWith } from './grader/schedule.ts'
import { sdk } from './grader/sdk.ts'
import { shell } from './grader/shell.ts'
import { webhook } from './grader/webhook.ts'

export default defineLesson({
  title: 'Automation',
  parts: [shell, sdk, python, scheduleWith(gradeLife), webhook, doors, operating],
  demo: { task: 'Count both phrases.', script: 'model.yaml', patches: ['lib/word-count.patch.yml'] },
})
