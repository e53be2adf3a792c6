# Render scale is a part of the temporal stage.
target_sources(vernier_temporal PRIVATE
  block_filler.cpp expander.cpp governor.cpp scaler.cpp shrinker.cpp stand_ins.cpp)
