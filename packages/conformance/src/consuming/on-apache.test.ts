import { play } from '../../test/consuming/play.ts'
import { SCENARIOS } from '../../test/consuming/scenarios.ts'
import { apacheStage } from '../../test/consuming/stage.ts'

play(SCENARIOS, apacheStage)
