import { serve } from "../../worker/serve.js";
import { jobs } from "./index.js";

serve(jobs);
