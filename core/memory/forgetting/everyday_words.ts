import { stemsOf } from "../words.ts";

/** In a young memory most words occur only once. These are the ones that give nothing away even so. */
export const EVERYDAY_STEMS: ReadonlySet<string> = new Set(stemsOf(
  `able above add after afternoon ago ahead already always another answer anyone anything around ask assistant away back
   bad before begin below best better between big book bring buy call came care change chat check close code come
   container correct course date day detail different document done down early easy else end enough even evening ever
   every everything fact far favourite feel few file find fine first follow forget forgotten free full get give glad go
   good got great happen happy hard hear hello help here hey high hold home hope hour idea image important keep kind
   know last late later learn least leave less let life like list little live long look lot love made make matter may
   maybe mean meet memory mention message might mind minute month more morning most move must name near need never new
   next nice night note nothing now number off often okay old once one only open other out over own owner part people
   person place plan point put question quite read ready real really recording remember remind reply request right run
   same save say see seem send sent set show since small someone something soon sorry sound start still stop sure take
   talk task tell text thank thing think three through time today together told tomorrow tonight try turn two under
   until use user usual wait want way week well without word work write wrong year yes yesterday yet
   monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
   october november december http https www com org`,
));
