#pragma once

#include <ReduceX.hpp>
#include <ReduceX/mpi/Accumulators.hpp>
#include <ReduceX/mpi/Axes.hpp>
#include <ReduceX/mpi/Fingerprint.hpp>
#include <ReduceX/mpi/Reductions.hpp>
#include <ReduceX/mpi/ScatterMerge.hpp>
