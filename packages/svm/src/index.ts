export type { KernelModel } from "./kernel/model.js";
export { type OneClassSvmModel, oneClassSvm } from "./kernel/oneClassSvm.js";
export type { OneClassSvmOptions, SvcOptions, SvrOptions } from "./kernel/options.js";
export { type SvcModel, svc } from "./kernel/svc.js";
export { type SvrModel, svr } from "./kernel/svr.js";
export { type LinearSvcModel, linearSvc } from "./linear/linearSvc.js";
export { type LinearSvrModel, linearSvr } from "./linear/linearSvr.js";
export type { LinearSvcOptions, LinearSvrOptions } from "./linear/options.js";
