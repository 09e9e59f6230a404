#pragma once

#include <ReduceX/ParallelReduce.hpp>
#include <ReduceX/Version.hpp>
#include <ReduceX/engine/DeviceName.hpp>
#include <ReduceX/exact/ExactArraySum.hpp>
#include <ReduceX/exact/ExactSum.hpp>
#include <ReduceX/exact/Superaccumulator.hpp>
#include <ReduceX/kokkos/Policy.hpp>
#include <ReduceX/kokkos/Reduce.hpp>
#include <ReduceX/kokkos/TunedOverloads.hpp>
#include <ReduceX/scatter/BinnedReduction.hpp>
#include <ReduceX/scatter/ExactScatter.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>
#include <ReduceX/tuning/TunedPolicy.hpp>
#include <ReduceX/tuning/Tuning.hpp>
